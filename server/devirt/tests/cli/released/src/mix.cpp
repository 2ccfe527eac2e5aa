struct Filter { virtual int apply() const = 0; virtual void dump() const {} };
struct Gain : Filter { int apply() const override { return 1; } };
struct Mute final : Filter { int apply() const override { return 2; } };
struct Echo final : Filter { int apply() const override { return 3; } };
int mix(const Filter& filter) { return filter.apply(); }
int loud(const Gain& gain) { return gain.apply(); }
int main() { return mix(Gain{}) + mix(Mute{}) + mix(Echo{}) + loud(Gain{}); }
