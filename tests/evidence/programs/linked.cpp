struct Clock { virtual int now() const = 0; };
struct Quartz : Clock { int now() const override { return 7; } };
Clock* volatile current = new Quartz;
int main() { return current->now() - 7; }  // single
