#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace pp {

/// Leads a new player through the first steps.
class GuideManager {
public:
    static GuideManager* getInstance();
    GuideManager(const GuideManager&) = delete;
    GuideManager& operator=(const GuideManager&) = delete;

    void start(const std::vector<std::string>& steps);
    /// @return What the player should do next, or nil once the guide is over.
    std::optional<std::string> getCurrentStep() const;
    /// Moves on, if `step` is the current one.
    bool complete(const std::string& step);
    bool isFinished() const { return steps_.empty(); }

private:
    GuideManager() = default;
    ~GuideManager() = default;

    std::deque<std::string> steps_;
};

}  // namespace pp
