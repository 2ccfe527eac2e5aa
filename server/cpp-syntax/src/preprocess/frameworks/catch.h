// Catch2.

#pragma devirt preferred

#define DEVIRT_CATCH_METHOD(fixture) \
  namespace { struct __devirt_unique(Test) : fixture { void test(); } __devirt_unique(instance); } \
  void __devirt_unique(Test)::test()
#define TEST_CASE(...) static void __devirt_unique(test)()
#define SCENARIO(...) static void __devirt_unique(test)()
#define TEST_CASE_METHOD(fixture, ...) DEVIRT_CATCH_METHOD(fixture)
#define SCENARIO_METHOD(fixture, ...) DEVIRT_CATCH_METHOD(fixture)
#define TEMPLATE_TEST_CASE(name, tags, ...) \
  __devirt_constructs(__VA_ARGS__) template <class TestType> static void __devirt_unique(test)()
#define TEMPLATE_LIST_TEST_CASE(name, tags, ...) TEMPLATE_TEST_CASE(name, tags, __VA_ARGS__)
#define SECTION(...) if (true)
#define DYNAMIC_SECTION(...) if (::Catch::MessageBuilder() << __VA_ARGS__)
#define GIVEN(...) if (true)
#define WHEN(...) if (true)
#define THEN(...) if (true)
#define AND_GIVEN(...) if (true)
#define AND_WHEN(...) if (true)
#define AND_THEN(...) if (true)
#define CHECK(...) (void)(__VA_ARGS__)
#define CHECK_FALSE(...) (void)(__VA_ARGS__)
#define CHECK_THROWS(...) (void)(__VA_ARGS__)
#define CHECK_NOTHROW(...) (void)(__VA_ARGS__)
#define REQUIRE(...) (void)(__VA_ARGS__)
#define REQUIRE_FALSE(...) (void)(__VA_ARGS__)
#define REQUIRE_THROWS(...) (void)(__VA_ARGS__)
#define REQUIRE_NOTHROW(...) (void)(__VA_ARGS__)
#define CHECK_THROWS_AS(expression, ...) (void)((expression), sizeof(__VA_ARGS__))
#define REQUIRE_THROWS_AS(expression, ...) (void)((expression), sizeof(__VA_ARGS__))
#define CHECK_THROWS_WITH(...) (void)(__VA_ARGS__)
#define REQUIRE_THROWS_WITH(...) (void)(__VA_ARGS__)
#define CHECK_THAT(...) ::Catch::match(__VA_ARGS__)
#define REQUIRE_THAT(...) ::Catch::match(__VA_ARGS__)
#define CAPTURE(...) (void)(__VA_ARGS__)
#define STATIC_REQUIRE(...) (void)(__VA_ARGS__)
#define CHECK_NOFAIL(...) (void)(__VA_ARGS__)
#define INFO(...) ::Catch::MessageBuilder() __VA_OPT__(<<) __VA_ARGS__
#define UNSCOPED_INFO(...) ::Catch::MessageBuilder() __VA_OPT__(<<) __VA_ARGS__
#define WARN(...) ::Catch::MessageBuilder() __VA_OPT__(<<) __VA_ARGS__
#define FAIL(...) ::Catch::MessageBuilder() __VA_OPT__(<<) __VA_ARGS__
#define FAIL_CHECK(...) ::Catch::MessageBuilder() __VA_OPT__(<<) __VA_ARGS__
#define SUCCEED(...) ::Catch::MessageBuilder() __VA_OPT__(<<) __VA_ARGS__
#define SKIP(...) ::Catch::MessageBuilder() __VA_OPT__(<<) __VA_ARGS__
