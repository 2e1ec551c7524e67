#include "guide_manager.h"

namespace pp {

GuideManager* GuideManager::getInstance() {
    static GuideManager instance;
    return &instance;
}

void GuideManager::start(const std::vector<std::string>& steps) { steps_.assign(steps.begin(), steps.end()); }

std::optional<std::string> GuideManager::getCurrentStep() const {
    if (steps_.empty()) return std::nullopt;
    return steps_.front();
}

bool GuideManager::complete(const std::string& step) {
    if (getCurrentStep() != step) return false;
    steps_.pop_front();
    return true;
}

}  // namespace pp
