// Boxes and balls in a turning drum, with rays cast through them.
#include <cstdio>

#include "box2d/box2d.h"

struct Nearest : b2RayCastCallback {
  float ReportFixture(b2Fixture*, const b2Vec2&, const b2Vec2&, float fraction) override { return nearest = fraction; }
  float nearest = 1;
};

int main() {
  b2World world(b2Vec2(0, -10));
  b2BodyDef definition;
  definition.type = b2_kinematicBody;
  definition.angularVelocity = 0.3f;
  b2Body* drum = world.CreateBody(&definition);
  b2PolygonShape box;
  for (int side = 0; side < 4; ++side) {
    b2Rot turn(side * b2_pi / 2);
    box.SetAsBox(0.5f, 10, b2Mul(turn, b2Vec2(10, 0)), turn.GetAngle());
    drum->CreateFixture(&box, 5);
  }
  b2CircleShape ball;
  ball.m_radius = 0.2f;
  box.SetAsBox(0.2f, 0.2f);
  definition.type = b2_dynamicBody;
  for (int i = 0; i < 400; ++i) {
    definition.position.Set(i % 20 * 0.6f - 6, i / 20 * 0.6f - 8);
    world.CreateBody(&definition)->CreateFixture(i % 2 ? static_cast<b2Shape*>(&box) : &ball, 1);
  }
  double sum = 0;
  for (int step = 0; step < 500; ++step) {
    world.Step(1 / 60.0f, 8, 3);
    for (int ray = 0; ray < 20; ++ray) {
      Nearest nearest;
      world.RayCast(&nearest, b2Vec2(0, 5), b2Vec2(ray - 10.0f, -10));
      sum += nearest.nearest;
    }
  }
  std::printf("%.6f\n", sum);
}
