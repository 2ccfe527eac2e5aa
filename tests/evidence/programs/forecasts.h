struct Early { virtual int get() const = 0; };
inline int ask(const Early& it) { return it.get(); }  // header
