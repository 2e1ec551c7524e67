#include "duel.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace duel {

Dice::Dice(std::uint32_t seed) : engine_(seed) {}

int Dice::roll(int sides) {
    if (sides < 1) throw std::invalid_argument("a die needs at least one side");
    // The standard's distributions give other numbers with each library.
    return 1 + static_cast<int>(engine_() % static_cast<unsigned>(sides));
}

Weapon::Weapon(std::string name, int sides) : name_(std::move(name)), sides_(sides) {}

Player::Player(std::string name, int health, int armour)
    : name_(std::move(name)), fullHealth_(std::max(health, 0)), health_(fullHealth_), armour_(armour) {}

int Player::changeHealth(int amount) {
    health_ += std::clamp(amount, -health_, fullHealth_ - health_);
    return health_;
}

}  // namespace duel
