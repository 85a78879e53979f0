#include "bulletml_peer.h"

#include <bulletml/bulletmlparser.h> // the next header needs it

#include <bulletml/bulletmlparser-tinyxml.h>
#include <bulletml/bulletmlrunner.h>

#include <cmath>
#include <memory>
#include <vector>

namespace {

const double radians_per_degree = M_PI / 180;

// All that a bullet needs once it has no script.
struct Flight {
    double x, y, vx, vy;
};

bool advance(Flight &flight) {
    flight.x += flight.vx;
    flight.y += flight.vy;
    return flight.x >= -64 && flight.x <= 544 && flight.y >= -64 && flight.y <= 704;
}

Flight launch(const Flight &from, double direction, double speed) {
    double angle = direction * radians_per_degree;
    return {from.x, from.y, speed * std::sin(angle), -speed * std::cos(angle)};
}

class Scripted;

struct Scene {
    double rank = 0, random = 0;
    int frame = 0;
    std::vector<Flight> plain;
    std::vector<std::unique_ptr<Scripted>> scripted;
};

class Scripted final : public BulletMLRunner {
  public:
    template <class Source>
    Scripted(Source *source, Scene &in, const Flight &from, double heading, double pace)
        : BulletMLRunner(source), flight(from), scene(in), direction(heading), speed(pace) {
        steer();
    }

    // The velocity is worked out again only when the script has changed it.
    void take_turn() {
        run();
        if (changed) steer();
    }

    // Returns whether it stays.
    bool move() {
        return advance(flight) && !vanished;
    }
    bool has_vanished() const {
        return vanished;
    }
    const Flight &get_flight() const {
        return flight;
    }

    double getBulletDirection() override {
        return direction;
    }
    double getBulletSpeed() override {
        return speed;
    }
    double getBulletSpeedX() override {
        return drift_x;
    }
    double getBulletSpeedY() override {
        return drift_y;
    }
    double getDefaultSpeed() override {
        return 1;
    }
    double getRank() override {
        return scene.rank;
    }
    double getRand() override {
        return scene.random;
    }
    int getTurn() override {
        return scene.frame;
    }
    void doVanish() override {
        vanished = true;
    }
    void doChangeSpeed(double to) override {
        change(speed, to);
    }
    void doAccelX(double to) override {
        change(drift_x, to);
    }
    void doAccelY(double to) override {
        change(drift_y, to);
    }

    void doChangeDirection(double to) override {
        change(direction, to >= 0 && to < 360 ? to : to - 360 * std::floor(to / 360));
        turned = true;
    }

    double getAimDirection() override {
        double aim = std::atan2(200 - flight.x, flight.y - 560) / radians_per_degree;
        return aim < 0 ? aim + 360 : aim;
    }

    void createSimpleBullet(double heading, double pace) override {
        scene.plain.push_back(launch(flight, heading, pace));
    }

    void createBullet(BulletMLState *state, double heading, double pace) override {
        scene.scripted.push_back(std::make_unique<Scripted>(state, scene, flight, heading, pace));
    }

  private:
    void change(double &value, double to) {
        value = to;
        changed = true;
    }

    void steer() {
        if (turned) unit = launch(flight, direction, 1);
        flight.vx = unit.vx * speed + drift_x;
        flight.vy = unit.vy * speed + drift_y;
        turned = changed = false;
    }

    Flight flight;
    Scene &scene;
    double direction, speed, drift_x = 0, drift_y = 0;
    Flight unit = {};
    bool turned = true, changed = true, vanished = false;
};

void move_all(Scene &scene) {
    std::vector<Flight> &plain = scene.plain;
    size_t live = plain.size();
    for (size_t i = 0; i < live;) {
        if (advance(plain[i])) {
            i++;
        } else {
            plain[i] = plain[--live];
        }
    }
    plain.resize(live);
    live = 0;
    for (std::unique_ptr<Scripted> &bullet : scene.scripted) {
        if (!bullet->move()) continue;
        if (bullet->isEnd()) {
            plain.push_back(bullet->get_flight());
        } else {
            scene.scripted[live++].swap(bullet);
        }
    }
    scene.scripted.resize(live);
}

} // namespace

void *bk_peer_load(const char *path) {
    BulletMLParser *parser = new BulletMLParserTinyXML(path);
    parser->build();
    return parser;
}

double bk_peer_play(void *pattern, double rank, double random, int frames) {
    Scene scene;
    scene.rank = rank;
    scene.random = random;
    Scripted emitter(static_cast<BulletMLParser *>(pattern), scene, {240, 160, 0, 0}, 180, 0);
    size_t bullets = 0;
    for (; scene.frame < frames; scene.frame++) {
        size_t older = scene.scripted.size();
        if (!emitter.has_vanished()) emitter.take_turn();
        for (size_t i = 0; i < older; i++) scene.scripted[i]->take_turn();
        emitter.move();
        move_all(scene);
        if ((scene.frame + 1) % BK_COUNT_EVERY == 0)
            bullets += scene.plain.size() + scene.scripted.size();
    }
    return static_cast<double>(bullets);
}
