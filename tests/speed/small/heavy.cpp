// A ray tracer's test of spheres: one class has all the calls, but its body is too large to gain from a guard.
#include <cmath>
#include <cstdio>
#include <memory>
#include <vector>

struct Vector {
  double x, y, z;
  Vector operator-(const Vector& other) const { return {x - other.x, y - other.y, z - other.z}; }
  double dot(const Vector& other) const { return x * other.x + y * other.y + z * other.z; }
};
struct Solid {
  virtual ~Solid() = default;
  virtual bool hit(const Vector& origin, const Vector& direction, double& distance) const = 0;
};
struct Sphere : Solid {
  explicit Sphere(Vector at) : center(at) {}
  bool hit(const Vector& origin, const Vector& direction, double& distance) const override {
    Vector offset = origin - center;
    double a = direction.dot(direction), b = offset.dot(direction), c = offset.dot(offset) - radius * radius;
    double discriminant = b * b - a * c;
    if (discriminant < 0) return false;
    double root = (-b - std::sqrt(discriminant)) / a;
    if (root < 0.001) root = (-b + std::sqrt(discriminant)) / a;
    if (root < 0.001 || root > distance) return false;
    distance = root;
    return true;
  }
  Vector center;
  double radius = 2;
};
struct Sky : Solid {
  bool hit(const Vector&, const Vector&, double&) const override { return false; }
};

int main(int count, char**) {
  std::vector<std::unique_ptr<Solid>> world;
  for (int i = 0; i < 100; ++i) world.push_back(std::make_unique<Sphere>(Vector{i % 10 - 5.0, i / 10 - 5.0, 9}));
  if (count > 1) world.push_back(std::make_unique<Sky>());
  long hits = 0;
  for (int ray = 0; ray < 400000; ++ray) {
    double distance = 100;
    for (const auto& solid : world) {
      hits += solid->hit({0, 0, 0}, {ray % 100 / 100.0, ray % 77 / 77.0, 1}, distance);
    }
  }
  std::printf("%ld\n", hits);
}
