#include "stage.h"

#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <utility>

namespace scene {
namespace {

constexpr double kMetresPerSecond = 2;
constexpr double kLettersPerSecond = 20;

double duration(double seconds) {
    if (!std::isfinite(seconds) || seconds < 0) throw std::invalid_argument("a duration is finite and not negative");
    return seconds;
}

}  // namespace

Actor::Actor(Stage& stage, std::string name, double x) : stage_(stage), name_(std::move(name)), x_(x) {}

void Actor::walkTo(double x, std::function<void()> arrived) {
    stage_.wait(std::abs(x - x_) / kMetresPerSecond, [this, x, arrived = std::move(arrived)] {
        x_ = x;
        if (arrived) arrived();
    });
}

void Actor::say(const std::string& line, std::function<void()> finished) {
    std::printf("%4.1fs %s: %s\n", stage_.getTime(), name_.c_str(), line.c_str());
    stage_.wait(static_cast<double>(line.size()) / kLettersPerSecond, std::move(finished));
}

Actor& Stage::spawn(const std::string& name, double x) { return actors_.emplace_back(*this, name, x); }

void Stage::wait(double seconds, std::function<void()> elapsed) {
    timers_.emplace(time_ + duration(seconds), std::move(elapsed));
}

void Stage::update(double seconds) {
    time_ += duration(seconds);
    // A completion may add timers, so each leaves the map before it runs.
    while (!timers_.empty() && timers_.begin()->first < time_) {
        const auto timer = timers_.extract(timers_.begin());
        if (timer.mapped()) timer.mapped()();
    }
}

}  // namespace scene
