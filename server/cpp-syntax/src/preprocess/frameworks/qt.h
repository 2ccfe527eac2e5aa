// Qt. What moc generates calls the methods that these macros name.

#pragma devirt preferred

#define Q_OBJECT \
  public: \
  static const QMetaObject staticMetaObject; \
  private:
#define Q_GADGET Q_OBJECT
#define Q_NAMESPACE
#define Q_PROPERTY(...) __devirt_calls(__VA_ARGS__)
#define Q_PRIVATE_SLOT(object, ...) __devirt_calls(__VA_ARGS__)
#define Q_PRIVATE_PROPERTY(object, ...) __devirt_calls(__VA_ARGS__)
#define SIGNAL(...) __devirt_calls(__VA_ARGS__) ""
#define SLOT(...) __devirt_calls(__VA_ARGS__) ""
#define slots __devirt_reflected
#define Q_SLOTS __devirt_reflected
#define signals public __devirt_reflected
#define Q_SIGNALS public __devirt_reflected
#define Q_SLOT [[__devirt_reflected]]
#define Q_SIGNAL [[__devirt_reflected]]
#define Q_INVOKABLE [[__devirt_reflected]]
#define Q_SCRIPTABLE [[__devirt_reflected]]
#define emit
#define Q_EMIT
#define foreach(variable, ...) for (variable : __VA_ARGS__)
#define Q_FOREACH(variable, ...) for (variable : __VA_ARGS__)
#define forever for (;;)
#define Q_FOREVER for (;;)

#define Q_DECL_OVERRIDE override
#define Q_DECL_FINAL final
#define Q_DECL_NOEXCEPT noexcept
#define Q_DECL_NOTHROW noexcept
#define Q_DECL_CONSTEXPR constexpr
#define Q_DECL_EXPORT __declspec(dllexport)
#define Q_DECL_IMPORT __declspec(dllimport)
#define Q_DECL_HIDDEN
#define Q_DECL_DEPRECATED
#define Q_REQUIRED_RESULT
#define Q_NULLPTR nullptr
#define Q_FALLTHROUGH()
#define Q_UNUSED(name) (void)name;
#define Q_ASSERT(...) ((void)(__VA_ARGS__))
#define QStringLiteral(text) QString(text)
#define Q_ARG(type, value) QGenericArgument(&value)
#define Q_RETURN_ARG(type, value) QGenericArgument(&value)
#define QT_BEGIN_NAMESPACE
#define QT_END_NAMESPACE
#define QT_FORWARD_DECLARE_CLASS(name) class name;

#define Q_DISABLE_COPY(name)
#define Q_DISABLE_COPY_MOVE(name)
#define Q_DECLARE_PRIVATE(name) name##Private* d_func(); const name##Private* d_func() const; friend class name##Private;
#define Q_DECLARE_PRIVATE_D(pointer, name) Q_DECLARE_PRIVATE(name)
#define Q_DECLARE_PUBLIC(name) name* q_func(); const name* q_func() const; friend class name;
#define Q_D(name) name##Private* const d = d_func()
#define Q_Q(name) name* const q = q_func()
#define Q_ENUM(name)
#define Q_ENUMS(names)
#define Q_ENUM_NS(name)
#define Q_FLAG(name)
#define Q_FLAGS(names)
#define Q_DECLARE_FLAGS(name, flag) typedef QFlags<flag> name;
#define Q_DECLARE_OPERATORS_FOR_FLAGS(name)
#define Q_DECLARE_TYPEINFO(...)
#define Q_DECLARE_TR_FUNCTIONS(name)
#define Q_CLASSINFO(key, value)
#define Q_INTERFACES(names)
#define Q_PLUGIN_METADATA(...) [[__devirt_reflected]];
#define QML_ELEMENT [[__devirt_reflected]];
#define QML_NAMED_ELEMENT(name) [[__devirt_reflected]];
#define Q_DECLARE_METATYPE(...) __devirt_constructs(__VA_ARGS__)
// Plugins implement it.
#define Q_DECLARE_INTERFACE(name, key) __devirt_extends(name)
#define Q_GLOBAL_STATIC(type, name) static type* name = new type;
#define Q_LOGGING_CATEGORY(name, ...) const QLoggingCategory& name();
#define Q_DECLARE_LOGGING_CATEGORY(name) const QLoggingCategory& name();
#define QTEST_MAIN(name) __devirt_constructs(name)
#define QTEST_GUILESS_MAIN(name) __devirt_constructs(name)
#define QTEST_APPLESS_MAIN(name) __devirt_constructs(name)
#define QFETCH(type, name) type name = *(type*)QTest::qData()
