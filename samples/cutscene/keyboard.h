#pragma once

#include <functional>
#include <string>
#include <vector>

namespace scene {

/// A source of raw input events.
class Keyboard {
public:
    /// Reports the next key, once.
    void nextKey(std::function<void(const std::string& key)> pressed);
    /// What a window system would call.
    void press(const std::string& key);

private:
    std::vector<std::function<void(const std::string&)>> listeners_;
};

}  // namespace scene
