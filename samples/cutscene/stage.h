#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

namespace scene {

class Stage;

class Actor {
public:
    Actor(Stage& stage, std::string name, double x);

    const std::string& getName() const { return name_; }
    double getX() const { return x_; }

    /// Walks two metres a second.
    void walkTo(double x, std::function<void()> arrived);
    /// Prints the line, and leaves time to read it.
    void say(const std::string& line, std::function<void()> finished);

private:
    Stage& stage_;
    std::string name_;
    double x_;
};

/// Owns the actors, and keeps the time.
class Stage {
public:
    Stage() = default;
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    Actor& spawn(const std::string& name, double x);
    void wait(double seconds, std::function<void()> elapsed);
    /// Lets time pass, and completes what is due.
    void update(double seconds);
    double getTime() const { return time_; }

private:
    double time_ = 0;
    std::deque<Actor> actors_;
    std::multimap<double, std::function<void()>> timers_;
};

}  // namespace scene
