// The classes of widely used libraries, for when their own headers are out of sight. See standard.h for the names that
// mean more. A class that is no template may have more virtual methods than it lists.

namespace testing {
class Test {
 public:
  virtual ~Test();
 protected:
  virtual void SetUp();
  virtual void TearDown();
 private:
  virtual void TestBody() = 0;
};
template <class T> struct WithParamInterface { static const T& GetParam(); };
template <class T> struct TestWithParam : Test, WithParamInterface<T> {};
template <class T> struct TestParamInfo { T param; };
template <class Mock> struct NiceMock : Mock {};
template <class Mock> struct NaggyMock : Mock {};
template <class Mock> struct StrictMock : Mock {};
// It makes an instance of `Test` for each type of a suite.
template <template <class> class Test, class Suite> struct __TypedTests {};
struct __Expectation {};
__Expectation Expect(...);
__Expectation Return(...); __Expectation ReturnRef(...); __Expectation ReturnPointee(...); __Expectation Invoke(...);
__Expectation Eq(...); __Expectation Ne(...); __Expectation Ref(...); __Expectation ByRef(...); __Expectation ByMove(...);
template <int N> __Expectation SetArgPointee(...);
template <int N> __Expectation SaveArg(...);
template <class T> struct Matcher { template <class M> Matcher(M); };
}

namespace boost {
using std::shared_ptr; using std::weak_ptr; using std::enable_shared_from_this; using std::make_shared;
using std::static_pointer_cast; using std::dynamic_pointer_cast;
using std::optional; using std::function; using std::variant; using std::unordered_map; using std::unordered_set;
template <class __Pointee> struct scoped_ptr {};
template <class __Pointee> struct intrusive_ptr {};
template <class __Pointee> struct local_shared_ptr {};
using std::const_pointer_cast; using std::make_unique; using std::ref; using std::cref; using std::reference_wrapper;
template <class T> T polymorphic_downcast(const void* __same);
template <class T> T polymorphic_cast(const void* __same);
template <class T> struct ptr_vector : std::__sequence<T> {};
template <class T> std::__nested<T> throw_exception(const T&, ...);
}

namespace absl {
using std::make_unique; using std::optional; using std::string_view; using std::variant;
template <class T> T implicit_cast(const void* __same);
template <class T> T down_cast(const void* __same);
template <class T> std::unique_ptr<T> WrapUnique(T* __same);
template <class T> using Nonnull = T;
template <class T> using Nullable = T;
template <class T> using Span = std::span<T>;
template <class T> struct StatusOr : std::optional<T> { template <class U> StatusOr(U); };
template <class T, int N> struct InlinedVector : std::__sequence<T> {};
template <class K, class V, class... C> struct flat_hash_map : std::__map<K, V> {};
template <class K, class V, class... C> struct node_hash_map : std::__map<K, V> {};
template <class K, class V, class... C> struct btree_map : std::__map<K, V> {};
template <class K, class... C> struct flat_hash_set : std::__table<const K> {};
}

namespace gsl {
template <class T> using not_null = T;
template <class T> using owner = T;
using std::span;
}

template <class __Pointee> struct QPointer {};
template <class __Pointee> struct QSharedPointer {
  template <class... A> static QSharedPointer create(A&&...);
  template <class T> QSharedPointer<T> staticCast() const;
  template <class T> QSharedPointer<T> dynamicCast() const;
  template <class T> QSharedPointer<T> constCast() const;
  template <class T> QSharedPointer<T> objectCast() const;
};
template <class __Pointee> struct QWeakPointer {
  QSharedPointer<__Pointee> lock() const;
  QSharedPointer<__Pointee> toStrongRef() const;
};
template <class __Pointee, class... D> struct QScopedPointer {};
template <class __Pointee> struct QSharedDataPointer {};
template <class __Pointee> struct QExplicitlySharedDataPointer {};
template <class T> struct QEnableSharedFromThis { QSharedPointer<T> sharedFromThis() const; };
template <class T, class U> QSharedPointer<T> qSharedPointerCast(const QSharedPointer<U>& __same);
template <class T, class U> QSharedPointer<T> qSharedPointerDynamicCast(const QSharedPointer<U>& __same);
template <class T, class U> QSharedPointer<T> qSharedPointerConstCast(const QSharedPointer<U>& __same);
template <class T, class U> QSharedPointer<T> qSharedPointerObjectCast(const QSharedPointer<U>& __same);
template <class T> const T& qAsConst(T& __same);
template <class T> void qDeleteAll(const T&);
template <class T> T qgraphicsitem_cast(const void* __same);
template <class T> T qobject_cast(const void* __same);
template <class T> struct QList : std::__sequence<T> {
  void append(...);
  T& first() const;
  T& last() const;
  T value(...) const;
  T takeFirst();
  T takeLast();
  T takeAt(int);
};
template <class A, class B> using QPair = std::pair<A, B>;
template <class T> using QVector = QList<T>;
template <class T> struct QSet : std::__container<const T> {};
template <class K, class V> struct QMap : std::__container<V> {
  V& operator[](const K&) const;
  V value(...) const;
  V take(const K&);
  QList<K> keys() const;
  QList<V> values() const;
  void insert(...);
};
template <class K, class V> struct QHash : QMap<K, V> {};
