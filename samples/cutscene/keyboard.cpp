#include "keyboard.h"

#include <utility>

namespace scene {

void Keyboard::nextKey(std::function<void(const std::string&)> pressed) {
    if (pressed) listeners_.push_back(std::move(pressed));
}

void Keyboard::press(const std::string& key) {
    // A listener may ask for the key after this one.
    for (const auto& listener : std::exchange(listeners_, {})) listener(key);
}

}  // namespace scene
