// The standard library, as far as the types of expressions and its virtual methods go.
//
// Some names mean more: a class whose first parameter is `__Pointee` is a smart pointer, a function gives back the
// object of its parameter `__same`, and it hands `__passed` on to code that may write to it.

typedef unsigned long size_t;
typedef long ssize_t;
typedef long ptrdiff_t;
typedef long intptr_t;
typedef unsigned long uintptr_t;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long uint64_t;
typedef long time_t;
size_t strlen(const char*);

// These take or give untyped memory, and call nothing of an object in it.
void* malloc(...); void* calloc(...); void* realloc(...); void* aligned_alloc(...); void* alloca(...); void free(...);
void* memcpy(...); void* memmove(...); void* memset(...); int memcmp(...); void qsort(...); void* bsearch(...);
int printf(...); int fprintf(...); int sprintf(...); int snprintf(...); size_t fread(...); size_t fwrite(...);
int pthread_create(...); int pthread_setspecific(...); void* pthread_getspecific(...);
void __builtin_prefetch(...); long __builtin_expect(...);

namespace std {
using ::size_t; using ::ptrdiff_t; using ::intptr_t; using ::uintptr_t; using ::time_t; using ::strlen;
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t;
typedef decltype(nullptr) nullptr_t;
typedef long streamsize;
typedef long streamoff;

template <int I, class... T> using __nth = void;
template <class T> struct remove_reference { typedef T type; };
template <class T> struct remove_reference<T&> { typedef T type; };
template <class T> struct remove_reference<T&&> { typedef T type; };
template <class T> struct remove_const { typedef T type; };
template <class T> struct remove_const<const T> { typedef T type; };
template <class T> struct remove_pointer { typedef T type; };
template <class T> struct remove_pointer<T*> { typedef T type; };
template <bool B, class T, class F> struct conditional { typedef T type; };
template <class T, class F> struct conditional<false, T, F> { typedef F type; };
template <bool B, class T = void> struct enable_if { typedef T type; };
template <size_t I, class T> struct tuple_element {};
template <size_t I, class... T> struct tuple_element<I, tuple<T...>> { typedef __nth<I, T...> type; };
template <size_t I, class T> using tuple_element_t = typename tuple_element<I, T>::type;
template <class T> struct add_const { typedef const T type; };
template <class T> using remove_reference_t = typename remove_reference<T>::type;
template <class T> using remove_const_t = typename remove_const<T>::type;
template <class T> using remove_cv_t = remove_const_t<T>;
template <class T> using remove_cvref_t = remove_const_t<remove_reference_t<T>>;
template <class T> using decay_t = remove_cvref_t<T>;
template <class T> using remove_pointer_t = typename remove_pointer<T>::type;
template <class T> using add_const_t = const T;
template <class T> using add_pointer_t = T*;
template <class T> using type_identity_t = T;
template <bool B, class T, class F> using conditional_t = typename conditional<B, T, F>::type;
template <bool B, class T = void> using enable_if_t = T;
template <class T> struct remove_cv { typedef remove_const_t<T> type; };
template <class T> struct decay { typedef decay_t<T> type; };
template <class T> struct remove_cvref { typedef remove_cvref_t<T> type; };
template <class T> struct type_identity { typedef T type; };
template <class T> struct add_pointer { typedef remove_reference_t<T>* type; };
template <class T> struct add_lvalue_reference { typedef T& type; };
template <class T> struct add_rvalue_reference { typedef T&& type; };
template <class T> struct add_cv { typedef const T type; };
template <class T> struct add_volatile { typedef T type; };
template <class T> struct remove_volatile { typedef T type; };
template <class T> struct remove_extent { typedef T type; };
template <class T> struct remove_extent<T[]> { typedef T type; };
template <class T> using add_lvalue_reference_t = T&;
template <class T> using add_rvalue_reference_t = T&&;
template <class T> using add_cv_t = const T;
template <class T> using add_volatile_t = T;
template <class T> using remove_volatile_t = T;
template <class T> using remove_extent_t = typename remove_extent<T>::type;
template <class P> struct pointer_traits { typedef typename P::element_type element_type; };
template <class T> struct pointer_traits<T*> { typedef T element_type; };
template <class I> struct iterator_traits {
  typedef typename I::value_type value_type;
  typedef typename I::reference reference;
  typedef typename I::pointer pointer;
};
template <class T> struct iterator_traits<T*> { typedef remove_const_t<T> value_type; typedef T& reference; typedef T* pointer; };
template <class I> using iter_value_t = typename iterator_traits<I>::value_type;
template <class I> using iter_reference_t = typename iterator_traits<I>::reference;
template <class T, T V> struct integral_constant {};
template <bool B> struct bool_constant {};
template <class... T> struct is_same {};
template <class... T> struct is_base_of {};
template <class... T> struct is_convertible {};
template <class... T> struct is_constructible {};
template <class... T> const bool is_same_v, is_base_of_v, is_convertible_v, is_constructible_v;
struct true_type {};
struct false_type {};
template <class T> struct numeric_limits { static T min(); static T max(); };
template <class T> struct hash { size_t operator()(const T&) const; };
template <class T = void> struct less {};
template <class T = void> struct greater {};
template <class T = void> struct equal_to {};
template <class T> struct allocator {};
template <class T> struct char_traits { typedef int int_type; };
template <class T> struct default_delete {};
template <class... T> struct iterator {};
template <class... T> struct unary_function {};
template <class... T> struct binary_function {};

template <class T> remove_reference_t<T>&& move(T&& __same);
template <class I, class O> O move(I, I, O);
template <class T> T&& forward(remove_reference_t<T>& __same);
template <class T> const T& as_const(T& __same);
template <class T> T&& declval();
template <class T> T* addressof(T&);
// Its result may be another object, made anew in the same place.
template <class T> T* launder(T*);
template <class T> T* to_address(T* __same);
template <class T> void swap(T&, T&);
template <class T, class U> T exchange(T&, U&&);
template <class T> const T& min(const T&, const T&, ...);
template <class T> const T& max(const T&, const T&, ...);

template <class A, class B> struct pair {
  typedef A first_type;
  typedef B second_type;
  A first;
  B second;
  pair(...);
};
template <class A, class B> pair<A, B> make_pair(A, B);
template <class... T> struct tuple {};
template <class... T> struct variant { template <class U> variant(U&&); };
template <class... T> tuple<T...> make_tuple(T...);
template <class... T> tuple<T&...> tie(T&...);
template <int I, class... T> __nth<I, T...>& get(tuple<T...>&);
template <int I, class... T> __nth<I, T...>& get(variant<T...>&);
template <int I, class A, class B> __nth<I, A, B>& get(pair<A, B>&);
template <int I, class... T> __nth<I, T...>* get_if(variant<T...>*);
template <int I, class... T> const __nth<I, T...>& get(const tuple<T...>&);
template <int I, class... T> const __nth<I, T...>& get(const variant<T...>&);
template <int I, class A, class B> const __nth<I, A, B>& get(const pair<A, B>&);
template <int I, class... T> const __nth<I, T...>* get_if(const variant<T...>*);
template <class T> T any_cast(...);
template <class T> T bit_cast(...);

template <class __Pointee, class D = default_delete<__Pointee>> struct unique_ptr {
  typedef __Pointee element_type;
  typedef __Pointee* pointer;
  unique_ptr(nullptr_t);
  D& get_deleter() const;
  __Pointee* operator->() const;
  explicit operator bool() const;
};
template <class __Pointee> struct auto_ptr { __Pointee* operator->() const; };
template <class __Pointee> struct shared_ptr {
  typedef __Pointee element_type;
  shared_ptr(nullptr_t);
  __Pointee* operator->() const;
  long use_count() const;
  explicit operator bool() const;
};
template <class __Pointee> struct weak_ptr {
  shared_ptr<__Pointee> lock() const;
  bool expired() const;
};
template <class T> struct enable_shared_from_this {
  shared_ptr<T> shared_from_this() const;
  weak_ptr<T> weak_from_this() const;
};
template <class T, class... A> unique_ptr<T> make_unique(A&&...);
template <class T, class... A> shared_ptr<T> make_shared(A&&...);
template <class T, class... A> shared_ptr<T> allocate_shared(A&&...);
template <class T, class U> shared_ptr<T> static_pointer_cast(const shared_ptr<U>& __same);
template <class T, class U> shared_ptr<T> dynamic_pointer_cast(const shared_ptr<U>& __same);
template <class T, class U> shared_ptr<T> const_pointer_cast(const shared_ptr<U>& __same);
template <class T, class U> shared_ptr<T> reinterpret_pointer_cast(const shared_ptr<U>&);

template <class T> struct reference_wrapper {
  reference_wrapper(T&);
  T& get() const;
  operator T&() const;
};
template <class T> reference_wrapper<T> ref(T&);
template <class T> reference_wrapper<const T> cref(const T&);
template <class F> struct function {};
template <class R, class... A> struct function<R(A...)> {
  template <class F> function(F);
  R operator()(A... __passed) const;
};
template <class F> using move_only_function = function<F>;
struct __bound { template <class... A> void operator()(A&... __passed) const; };
template <class... A> __bound bind(A&&...);

struct nullopt_t {};
extern nullopt_t nullopt;
template <class T> struct optional {
  typedef T value_type;
  optional(const T&);
  optional(nullopt_t);
  T* operator->();
  const T* operator->() const;
  T& operator*();
  const T& operator*() const;
  T& value();
  const T& value() const;
  T value_or(...) const;
  T& emplace(...);
  bool has_value() const;
};
template <class T> optional<T> make_optional(T);
template <class T, class E> struct expected : optional<T> { E& error() const; };
template <class T> struct atomic {
  T load(...) const;
  T exchange(...);
  T fetch_add(...);
  T fetch_sub(...);
  void store(...);
  operator T() const;
};
template <class T> struct future { T get(); };
template <class T> struct shared_future { const T& get() const; };
template <class T> struct promise { future<T> get_future(); };
struct thread { template <class... A> explicit thread(A&&...); };
struct mutex { void lock(); void unlock(); bool try_lock(); };
struct recursive_mutex : mutex {};
struct shared_mutex : mutex {};
struct condition_variable {};
template <class M> struct lock_guard {};
template <class M> struct unique_lock {};
template <class M> struct shared_lock {};
template <class... M> struct scoped_lock {};

template <class T> struct __iterator {
  typedef T value_type;
  typedef T& reference;
  typedef T* pointer;
  template <class U> __iterator(__iterator<U>);
  T& operator*() const;
  T* operator->() const;
  T& operator[](long) const;
  __iterator operator+(long) const;
  __iterator operator-(long) const;
  long operator-(__iterator) const;
  __iterator base() const;
};
template <class I> using reverse_iterator = I;
template <class I> I next(I, ...);
template <class I> I prev(I, ...);
template <class I> I find(I, ...);
template <class I> I find_if(I, ...);
template <class I> I find_if_not(I, ...);
template <class I> I lower_bound(I, ...);
template <class I> I upper_bound(I, ...);
template <class I> I min_element(I, ...);
template <class I> I max_element(I, ...);
template <class I> I remove(I, ...);
template <class I> I remove_if(I, ...);
template <class I> pair<I, I> equal_range(I, ...);
template <class C> auto begin(C&& all) -> decltype(all.begin());
template <class C> auto end(C&& all) -> decltype(all.end());

template <class T> struct __container {
  typedef T value_type;
  typedef T& reference;
  typedef const T& const_reference;
  typedef size_t size_type;
  typedef __iterator<T> iterator;
  typedef __iterator<const T> const_iterator;
  typedef iterator reverse_iterator;
  typedef const_iterator const_reverse_iterator;
  iterator begin();
  iterator end();
  iterator rbegin();
  iterator rend();
  const_iterator begin() const;
  const_iterator end() const;
  const_iterator rbegin() const;
  const_iterator rend() const;
  const_iterator cbegin() const;
  const_iterator cend() const;
  const_iterator crbegin() const;
  const_iterator crend() const;
  iterator erase(...);
  size_t size() const;
  bool empty() const;
  void clear();
};
template <class T> struct __sequence : __container<T> {
  T& operator[](size_t);
  T& at(size_t);
  T& front();
  T& back();
  T& top();
  T* data();
  const T& operator[](size_t) const;
  const T& at(size_t) const;
  const T& front() const;
  const T& back() const;
  const T& top() const;
  const T* data() const;
  void push_back(T);
  void push_front(T);
  void push(T);
  T& emplace_back(...);
  T& emplace_front(...);
  __iterator<T> insert(...);
  __iterator<T> emplace(...);
  void assign(...);
  void resize(...);
};
template <class T> struct initializer_list : __container<const T> {};
template <class T, size_t N> struct array : __sequence<T> {};
template <class T, class A = allocator<T>> struct vector : __sequence<T> {};
template <class T, class A = allocator<T>> struct deque : __sequence<T> {};
template <class T, class A = allocator<T>> struct list : __sequence<T> {};
template <class T, class A = allocator<T>> struct forward_list : __sequence<T> {};
template <class T, class... __Defaults> struct stack : __sequence<T> {};
template <class T, class... __Defaults> struct queue : __sequence<T> {};
template <class T, class... __Defaults> struct priority_queue : __sequence<T> {};
template <class T, size_t N = 0> struct span {
  template <class C> span(C&&);
  __iterator<T> begin() const;
  T& operator[](size_t) const;
  T& front() const;
  T& back() const;
  size_t size() const;
};
template <class T> struct __table : __container<T> {
  __iterator<T> find(...);
  __iterator<T> lower_bound(...);
  __iterator<T> upper_bound(...);
  __iterator<const T> find(...) const;
  __iterator<const T> lower_bound(...) const;
  __iterator<const T> upper_bound(...) const;
  pair<__iterator<T>, __iterator<T>> equal_range(...);
  pair<__iterator<const T>, __iterator<const T>> equal_range(...) const;
  pair<__iterator<T>, bool> insert(...);
  pair<__iterator<T>, bool> emplace(...);
  pair<__iterator<T>, bool> try_emplace(...);
  pair<__iterator<T>, bool> insert_or_assign(...);
  __iterator<T> emplace_hint(...);
  size_t count(...) const;
  bool contains(...) const;
};
template <class K, class V> struct __map : __table<pair<const K, V>> {
  typedef K key_type;
  typedef V mapped_type;
  V& operator[](const K&);
  V& at(const K&);
  const V& at(const K&) const;
};
template <class K, class V, class... __Defaults> struct map : __map<K, V> {};
template <class K, class V, class... __Defaults> struct unordered_map : __map<K, V> {};
template <class K, class V, class... __Defaults> struct multimap : __map<K, V> { __iterator<pair<const K, V>> insert(...); };
template <class K, class V, class... __Defaults> struct unordered_multimap : multimap<K, V> {};
template <class K, class... __Defaults> struct set : __table<const K> {};
template <class K, class... __Defaults> struct unordered_set : __table<const K> {};
template <class K, class... __Defaults> struct multiset : __table<const K> { __iterator<const K> insert(...); };
template <class K, class... __Defaults> struct unordered_multiset : multiset<K> {};

struct __text {
  typedef size_t size_type;
  static const size_t npos;
  size_t size() const;
  size_t length() const;
  bool empty() const;
  size_t find(...) const;
  size_t rfind(...) const;
  int compare(...) const;
  const char* data() const;
  const char* c_str() const;
  const char* begin() const;
  const char* end() const;
  char& operator[](size_t) const;
  char& front() const;
  char& back() const;
};
struct string_view : __text {
  string_view(const char*);
  string_view substr(...) const;
};
struct string : __text {
  string(const char*);
  operator string_view() const;
  string substr(...) const;
  string& append(...);
  string& assign(...);
  string& operator+=(...);
  string operator+(...) const;
};
string operator+(const char*, const string&);
string operator+(char, const string&);
string to_string(...);
struct wstring { wstring(const wchar_t*); const wchar_t* c_str() const; wstring operator+(...) const; };

struct type_info { const char* name() const; size_t hash_code() const; };
struct exception {
  virtual ~exception();
  virtual const char* what() const noexcept;
};
template <class T> struct __nested : T {};
template <class T> __nested<remove_cvref_t<T>> throw_with_nested(T&&);
struct bad_alloc : exception { const char* what() const noexcept override; };
struct bad_cast : exception { const char* what() const noexcept override; };
struct bad_exception : exception { const char* what() const noexcept override; };
struct logic_error : exception { const char* what() const noexcept override; };
struct runtime_error : exception { const char* what() const noexcept override; };
struct invalid_argument : logic_error {};
struct domain_error : logic_error {};
struct length_error : logic_error {};
struct out_of_range : logic_error {};
struct range_error : runtime_error {};
struct overflow_error : runtime_error {};
struct underflow_error : runtime_error {};
struct error_condition {};
struct error_code;
struct error_category {
  virtual ~error_category();
  virtual const char* name() const noexcept = 0;
  virtual string message(int) const = 0;
  virtual error_condition default_error_condition(int) const noexcept;
  virtual bool equivalent(int, const error_condition&) const noexcept;
  virtual bool equivalent(const error_code&, int) const noexcept;
};
struct error_code { int value() const; string message() const; const error_category& category() const; };
struct system_error : runtime_error { const error_code& code() const; };
const error_category& generic_category();
const error_category& system_category();

struct locale {};
struct streampos { streampos(streamoff); };
struct ios_base {
  enum openmode { in, out, app, ate, binary, trunc };
  enum seekdir { beg, cur, end };
  struct failure : system_error { const char* what() const noexcept override; };
  virtual ~ios_base();
};
template <class C, class T = char_traits<C>> struct basic_streambuf {
  typedef C char_type;
  typedef T traits_type;
  typedef int int_type;
  typedef streampos pos_type;
  typedef streamoff off_type;
  virtual ~basic_streambuf();
 protected:
  virtual void imbue(const locale&);
  virtual basic_streambuf* setbuf(C*, streamsize);
  virtual pos_type seekoff(off_type, ios_base::seekdir, ios_base::openmode = ios_base::in);
  virtual pos_type seekpos(pos_type, ios_base::openmode = ios_base::in);
  virtual int sync();
  virtual streamsize showmanyc();
  virtual streamsize xsgetn(C*, streamsize);
  virtual streamsize xsputn(const C*, streamsize);
  virtual int_type underflow();
  virtual int_type uflow();
  virtual int_type pbackfail(int_type = 0);
  virtual int_type overflow(int_type = 0);
};
template <class C, class T = char_traits<C>> struct basic_ios : ios_base {
  basic_streambuf<C, T>* rdbuf(...) const;
  void init(...);
  void setstate(...);
  bool good() const;
  bool fail() const;
  bool eof() const;
  void clear(...);
};
template <class C, class T = char_traits<C>> struct basic_ostream : virtual basic_ios<C, T> {
  basic_ostream& operator<<(...);
  basic_ostream& write(...);
  basic_ostream& put(C);
  basic_ostream& flush();
};
template <class C, class T = char_traits<C>> struct basic_istream : virtual basic_ios<C, T> {
  template <class V> basic_istream& operator>>(V&);
  basic_istream& read(...);
  int get(...);
};
template <class C, class T = char_traits<C>> struct basic_iostream : basic_istream<C, T>, basic_ostream<C, T> {};
typedef basic_streambuf<char> streambuf;
typedef basic_ios<char> ios;
typedef basic_ostream<char> ostream;
typedef basic_istream<char> istream;
typedef basic_iostream<char> iostream;
struct ostringstream : ostream { string str(...) const; };
struct istringstream : istream { string str(...) const; };
struct stringstream : iostream { string str(...) const; };
struct ofstream : ostream { void open(...); void close(); };
struct ifstream : istream { void open(...); void close(); };
struct fstream : iostream { void open(...); void close(); };
extern ostream cout;
extern ostream cerr;
extern ostream clog;
extern istream cin;

namespace pmr {
struct memory_resource {
  virtual ~memory_resource();
  void* allocate(...);
  void deallocate(...);
 private:
  virtual void* do_allocate(size_t, size_t) = 0;
  virtual void do_deallocate(void*, size_t, size_t) = 0;
  virtual bool do_is_equal(const memory_resource&) const noexcept = 0;
};
using std::vector;
using std::map;
using std::unordered_map;
}
}
