// GoogleTest and GoogleMock.

#define DEVIRT_GTEST_CLASS(name, base) \
  class name : public base { void TestBody() override; }; \
  static name name##_instance; \
  void name::TestBody()
#define TEST(suite, name) DEVIRT_GTEST_CLASS(suite##_##name##_Test, ::testing::Test)
#define GTEST_TEST(suite, name) DEVIRT_GTEST_CLASS(suite##_##name##_Test, ::testing::Test)
#define TEST_F(fixture, name) DEVIRT_GTEST_CLASS(fixture##_##name##_Test, fixture)
#define GTEST_TEST_F(fixture, name) DEVIRT_GTEST_CLASS(fixture##_##name##_Test, fixture)
#define TEST_P(fixture, name) DEVIRT_GTEST_CLASS(fixture##_##name##_Test, fixture)
#define DEVIRT_GTEST_TEMPLATE(name, fixture) \
  __devirt_constructs(fixture) \
  template <class TypeParam> class name : public fixture<TypeParam> { \
    typedef fixture<TypeParam> TestFixture; \
    void TestBody() override; \
  };
#define TYPED_TEST_P(fixture, name) \
  DEVIRT_GTEST_TEMPLATE(fixture##_##name##_Test, fixture) \
  template <class TypeParam> void fixture##_##name##_Test<TypeParam>::TestBody()
#define TYPED_TEST_SUITE_P(fixture)
#define TYPED_TEST_CASE_P(fixture)
#define REGISTER_TYPED_TEST_SUITE_P(...)
#define REGISTER_TYPED_TEST_CASE_P(...)
#define INSTANTIATE_TYPED_TEST_SUITE_P(prefix, fixture, ...) TYPED_TEST_SUITE(prefix##_##fixture, __VA_ARGS__)
#define INSTANTIATE_TYPED_TEST_CASE_P(prefix, fixture, ...) TYPED_TEST_SUITE(prefix##_##fixture, __VA_ARGS__)
#define INSTANTIATE_TEST_SUITE_P(prefix, fixture, ...) \
  static void gtest_##prefix##fixture() { ::testing::Values(__VA_ARGS__); }
#define INSTANTIATE_TEST_CASE_P(prefix, fixture, ...) INSTANTIATE_TEST_SUITE_P(prefix, fixture, __VA_ARGS__)
#define GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(fixture)
#define FRIEND_TEST(suite, name) friend class suite##_##name##_Test

#define EXPECT_DEATH(statement, ...) if (({ statement; }), __VA_ARGS__); else ::testing::Message()
#define ASSERT_DEATH(statement, ...) if (({ statement; }), __VA_ARGS__); else ::testing::Message()
#define EXPECT_DEATH_IF_SUPPORTED(statement, ...) if (({ statement; }), __VA_ARGS__); else ::testing::Message()
#define ASSERT_DEATH_IF_SUPPORTED(statement, ...) if (({ statement; }), __VA_ARGS__); else ::testing::Message()
#define EXPECT_DEBUG_DEATH(statement, ...) if (({ statement; }), __VA_ARGS__); else ::testing::Message()
#define ASSERT_DEBUG_DEATH(statement, ...) if (({ statement; }), __VA_ARGS__); else ::testing::Message()
#define EXPECT_EXIT(statement, ...) if (({ statement; }), __VA_ARGS__); else ::testing::Message()
#define ASSERT_EXIT(statement, ...) if (({ statement; }), __VA_ARGS__); else ::testing::Message()
#define EXPECT_FATAL_FAILURE(statement, text) do { statement; } while (text)
#define EXPECT_NONFATAL_FAILURE(statement, text) do { statement; } while (text)

#define DEVIRT_GMOCK_MATCHER(name, ...) \
  template <class Arg, class Param> bool name(__VA_ARGS__ __VA_OPT__(,) const Arg& arg = {}, Arg* result_listener = 0)
#define DEVIRT_GMOCK_ACTION(name, ...) \
  template <class Arg, class Param> Arg name(__VA_ARGS__ __VA_OPT__(,) Arg arg0 = {}, Arg arg1 = {}, Arg arg2 = {})
#define MATCHER(name, text) DEVIRT_GMOCK_MATCHER(name)
#define ACTION(name) DEVIRT_GMOCK_ACTION(name)
#define MATCHER_P(name, p0, text) DEVIRT_GMOCK_MATCHER(name, Param p0)
#define ACTION_P(name, p0) DEVIRT_GMOCK_ACTION(name, Param p0)
#define MATCHER_P2(name, p0, p1, text) DEVIRT_GMOCK_MATCHER(name, Param p0, Param p1)
#define ACTION_P2(name, p0, p1) DEVIRT_GMOCK_ACTION(name, Param p0, Param p1)
#define MATCHER_P3(name, p0, p1, p2, text) DEVIRT_GMOCK_MATCHER(name, Param p0, Param p1, Param p2)
#define ACTION_P3(name, p0, p1, p2) DEVIRT_GMOCK_ACTION(name, Param p0, Param p1, Param p2)
#define MATCHER_P4(name, p0, p1, p2, p3, text) DEVIRT_GMOCK_MATCHER(name, Param p0, Param p1, Param p2, Param p3)
#define ACTION_P4(name, p0, p1, p2, p3) DEVIRT_GMOCK_ACTION(name, Param p0, Param p1, Param p2, Param p3)

#pragma devirt preferred

#define TYPED_TEST_SUITE(fixture, ...) \
  __devirt_constructs(__VA_ARGS__) typedef ::testing::Types<__VA_ARGS__> fixture##_Types
#define TYPED_TEST_CASE(fixture, ...) TYPED_TEST_SUITE(fixture, __VA_ARGS__)
#define TYPED_TEST(fixture, name) \
  DEVIRT_GTEST_TEMPLATE(fixture##_##name##_Test, fixture) \
  typedef ::testing::__TypedTests<fixture##_##name##_Test, fixture##_Types> fixture##_##name##_Instances; \
  template <class TypeParam> void fixture##_##name##_Test<TypeParam>::TestBody()

#define EXPECT_TRUE(...) if ((__VA_ARGS__)); else ::testing::Message()
#define ASSERT_TRUE(...) if ((__VA_ARGS__)); else ::testing::Message()
#define EXPECT_FALSE(...) if ((__VA_ARGS__)); else ::testing::Message()
#define ASSERT_FALSE(...) if ((__VA_ARGS__)); else ::testing::Message()
#define EXPECT_EQ(left, right) if ((left) == (right)); else ::testing::Message()
#define ASSERT_EQ(left, right) if ((left) == (right)); else ::testing::Message()
#define EXPECT_NE(left, right) if ((left) != (right)); else ::testing::Message()
#define ASSERT_NE(left, right) if ((left) != (right)); else ::testing::Message()
#define EXPECT_LT(left, right) if ((left) < (right)); else ::testing::Message()
#define ASSERT_LT(left, right) if ((left) < (right)); else ::testing::Message()
#define EXPECT_LE(left, right) if ((left) <= (right)); else ::testing::Message()
#define ASSERT_LE(left, right) if ((left) <= (right)); else ::testing::Message()
#define EXPECT_GT(left, right) if ((left) > (right)); else ::testing::Message()
#define ASSERT_GT(left, right) if ((left) > (right)); else ::testing::Message()
#define EXPECT_GE(left, right) if ((left) >= (right)); else ::testing::Message()
#define ASSERT_GE(left, right) if ((left) >= (right)); else ::testing::Message()
#define EXPECT_STREQ(...) if ((__VA_ARGS__)); else ::testing::Message()
#define ASSERT_STREQ(...) if ((__VA_ARGS__)); else ::testing::Message()
#define EXPECT_STRNE(...) if ((__VA_ARGS__)); else ::testing::Message()
#define ASSERT_STRNE(...) if ((__VA_ARGS__)); else ::testing::Message()
#define EXPECT_STRCASEEQ(...) if ((__VA_ARGS__)); else ::testing::Message()
#define ASSERT_STRCASEEQ(...) if ((__VA_ARGS__)); else ::testing::Message()
#define EXPECT_STRCASENE(...) if ((__VA_ARGS__)); else ::testing::Message()
#define ASSERT_STRCASENE(...) if ((__VA_ARGS__)); else ::testing::Message()
#define EXPECT_FLOAT_EQ(...) if ((__VA_ARGS__)); else ::testing::Message()
#define ASSERT_FLOAT_EQ(...) if ((__VA_ARGS__)); else ::testing::Message()
#define EXPECT_DOUBLE_EQ(...) if ((__VA_ARGS__)); else ::testing::Message()
#define ASSERT_DOUBLE_EQ(...) if ((__VA_ARGS__)); else ::testing::Message()
#define EXPECT_NEAR(...) if ((__VA_ARGS__)); else ::testing::Message()
#define ASSERT_NEAR(...) if ((__VA_ARGS__)); else ::testing::Message()
#define EXPECT_THAT(...) if (::testing::Value(__VA_ARGS__)); else ::testing::Message()
#define ASSERT_THAT(...) if (::testing::Value(__VA_ARGS__)); else ::testing::Message()
#define EXPECT_PRED1(check, ...) if (check(__VA_ARGS__)); else ::testing::Message()
#define ASSERT_PRED1(check, ...) if (check(__VA_ARGS__)); else ::testing::Message()
#define EXPECT_PRED2(check, ...) if (check(__VA_ARGS__)); else ::testing::Message()
#define ASSERT_PRED2(check, ...) if (check(__VA_ARGS__)); else ::testing::Message()
#define EXPECT_PRED3(check, ...) if (check(__VA_ARGS__)); else ::testing::Message()
#define ASSERT_PRED3(check, ...) if (check(__VA_ARGS__)); else ::testing::Message()
#define EXPECT_PRED_FORMAT1(check, ...) if (check("", __VA_ARGS__)); else ::testing::Message()
#define ASSERT_PRED_FORMAT1(check, ...) if (check("", __VA_ARGS__)); else ::testing::Message()
#define EXPECT_PRED_FORMAT2(check, ...) if (check("", "", __VA_ARGS__)); else ::testing::Message()
#define ASSERT_PRED_FORMAT2(check, ...) if (check("", "", __VA_ARGS__)); else ::testing::Message()
#define EXPECT_PRED_FORMAT3(check, ...) if (check("", "", "", __VA_ARGS__)); else ::testing::Message()
#define ASSERT_PRED_FORMAT3(check, ...) if (check("", "", "", __VA_ARGS__)); else ::testing::Message()
#define EXPECT_THROW(statement, type) if (({ statement; }), sizeof(type)); else ::testing::Message()
#define ASSERT_THROW(statement, type) if (({ statement; }), sizeof(type)); else ::testing::Message()
#define EXPECT_NO_THROW(statement) if (({ statement; })); else ::testing::Message()
#define ASSERT_NO_THROW(statement) if (({ statement; })); else ::testing::Message()
#define EXPECT_ANY_THROW(statement) if (({ statement; })); else ::testing::Message()
#define ASSERT_ANY_THROW(statement) if (({ statement; })); else ::testing::Message()
#define EXPECT_NO_FATAL_FAILURE(statement) if (({ statement; })); else ::testing::Message()
#define ASSERT_NO_FATAL_FAILURE(statement) if (({ statement; })); else ::testing::Message()
#define FAIL() ::testing::Message()
#define SUCCEED() ::testing::Message()
#define ADD_FAILURE() ::testing::Message()
#define GTEST_SKIP() ::testing::Message()
#define SCOPED_TRACE(message) ::testing::Message() << (message)

// A type with a comma in it is given in parentheses.
#define DEVIRT_GMOCK_METHOD(result, name, parameters, specifiers, ...) \
  __devirt_bare(result) name(DEVIRT_GMOCK_PARAMETERS parameters) DEVIRT_GMOCK_SPECIFIERS specifiers { throw; }
#define DEVIRT_GMOCK_PARAMETERS(...) __devirt_bare(__VA_ARGS__)
#define DEVIRT_GMOCK_SPECIFIERS(...) DEVIRT_GMOCK_FOUR(__VA_ARGS__, , , , )
#define DEVIRT_GMOCK_FOUR(a, b, c, d, ...) DEVIRT_GMOCK_##a DEVIRT_GMOCK_##b DEVIRT_GMOCK_##c DEVIRT_GMOCK_##d
#define DEVIRT_GMOCK_
#define DEVIRT_GMOCK_const const
#define DEVIRT_GMOCK_override override
#define DEVIRT_GMOCK_final final
#define DEVIRT_GMOCK_noexcept noexcept
#define DEVIRT_GMOCK_ref(qualifier) qualifier
#define DEVIRT_GMOCK_Calltype(convention)
#define MOCK_METHOD(...) DEVIRT_GMOCK_METHOD(__VA_ARGS__, (), )
#define EXPECT_CALL(mock, call) ::testing::Expect(mock).DEVIRT_GMOCK_NAME(call)
#define ON_CALL(mock, call) EXPECT_CALL(mock, call)
#define DEVIRT_GMOCK_NAME(call) __devirt_calls(call) gmock_##call

// The older form gives the method's type, into which the name goes.
#define MOCK_METHOD0(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD0(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD0_T(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD0_T(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD1(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD1(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD1_T(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD1_T(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD2(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD2(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD2_T(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD2_T(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD3(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD3(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD3_T(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD3_T(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD4(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD4(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD4_T(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD4_T(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD5(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD5(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD5_T(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD5_T(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD6(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD6(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD6_T(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD6_T(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD7(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD7(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD7_T(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD7_T(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD8(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD8(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD8_T(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD8_T(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD9(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD9(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD9_T(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD9_T(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD10(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD10(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
#define MOCK_METHOD10_T(name, ...) __devirt_named(__VA_ARGS__, name) { throw; }
#define MOCK_CONST_METHOD10_T(name, ...) __devirt_named(__VA_ARGS__, name) const { throw; }
