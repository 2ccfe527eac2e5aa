// Boost.Test. A test derives from the fixture of the suite that it is in.

#pragma devirt preferred

#define BOOST_FIXTURE_TEST_CASE(name, fixture, ...) \
  struct name : fixture { void test_method(); } name##_instance; \
  void name::test_method()
#define BOOST_AUTO_TEST_CASE(name, ...) BOOST_FIXTURE_TEST_CASE(name, BOOST_AUTO_TEST_CASE_FIXTURE)
#define BOOST_AUTO_TEST_CASE_TEMPLATE(name, parameter, ...) \
  __devirt_constructs(__VA_ARGS__) \
  template <class parameter> struct name : BOOST_AUTO_TEST_CASE_FIXTURE { void test_method(); }; \
  template <class parameter> void name<parameter>::test_method()
#define BOOST_AUTO_TEST_SUITE(name, ...) namespace name {
#define BOOST_FIXTURE_TEST_SUITE(name, fixture, ...) namespace name { typedef fixture BOOST_AUTO_TEST_CASE_FIXTURE;
#define BOOST_AUTO_TEST_SUITE_END() }
#define BOOST_GLOBAL_FIXTURE(fixture) __devirt_extends(fixture)
#define BOOST_TEST_GLOBAL_FIXTURE(fixture) __devirt_extends(fixture)
#define BOOST_TEST(...) (void)(__VA_ARGS__)
#define BOOST_TEST_REQUIRE(...) (void)(__VA_ARGS__)
#define BOOST_TEST_CONTEXT(...) if (::boost::unit_test::lazy_ostream() << __VA_ARGS__)
#define BOOST_TEST_MESSAGE(...) (void)(::boost::unit_test::lazy_ostream() << __VA_ARGS__)
#define BOOST_TEST_INFO(...) (void)(::boost::unit_test::lazy_ostream() << __VA_ARGS__)
#define BOOST_FAIL(...) (void)(::boost::unit_test::lazy_ostream() << __VA_ARGS__)
#define BOOST_ERROR(...) (void)(::boost::unit_test::lazy_ostream() << __VA_ARGS__)
#define BOOST_CHECK(...) (void)(__VA_ARGS__)
#define BOOST_REQUIRE(...) (void)(__VA_ARGS__)
#define BOOST_WARN(...) (void)(__VA_ARGS__)
#define BOOST_CHECK_MESSAGE(condition, message) (void)((condition), ::boost::unit_test::lazy_ostream() << message)
#define BOOST_REQUIRE_MESSAGE(condition, message) (void)((condition), ::boost::unit_test::lazy_ostream() << message)
#define BOOST_WARN_MESSAGE(condition, message) (void)((condition), ::boost::unit_test::lazy_ostream() << message)
#define BOOST_CHECK_EQUAL(left, right) (void)((left) == (right))
#define BOOST_REQUIRE_EQUAL(left, right) (void)((left) == (right))
#define BOOST_WARN_EQUAL(left, right) (void)((left) == (right))
#define BOOST_CHECK_THROW(statement, type) do { statement; } while (sizeof(type))
#define BOOST_REQUIRE_THROW(statement, type) do { statement; } while (sizeof(type))
#define BOOST_WARN_THROW(statement, type) do { statement; } while (sizeof(type))
#define BOOST_CHECK_NO_THROW(statement) do { statement; } while (false)
#define BOOST_REQUIRE_NO_THROW(statement) do { statement; } while (false)
#define BOOST_WARN_NO_THROW(statement) do { statement; } while (false)
#define BOOST_CHECK_EXCEPTION(statement, type, check) try { statement; } catch (const type& error) { check(error); }
#define BOOST_REQUIRE_EXCEPTION(statement, type, check) try { statement; } catch (const type& error) { check(error); }
