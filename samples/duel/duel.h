// The annotations alone decide what scripts see.
#pragma once

#include <genbindings/annotate.h>

#include <cstdint>
#include <random>
#include <string>

namespace duel {

/// The same seed gives the same rolls.
class GB_EXPORT Dice {
public:
    explicit Dice(std::uint32_t seed);

    /// @return A number from 1 to `sides`.
    int roll(int sides = 6);
    GB_SKIP std::minstd_rand& engine() { return engine_; }

private:
    std::minstd_rand engine_;
};

class GB_EXPORT Weapon {
public:
    Weapon(std::string name, int sides);

    GB_PROPERTY const std::string& getName() const { return name_; }
    /// How many sides its damage die has.
    GB_PROPERTY int getSides() const { return sides_; }

private:
    std::string name_;
    int sides_;
};

class GB_EXPORT Player {
public:
    Player(std::string name, int health, int armour);

    GB_PROPERTY const std::string& getName() const { return name_; }
    GB_PROPERTY int getHealth() const { return health_; }
    GB_PROPERTY int getArmour() const { return armour_; }
    GB_PROPERTY bool isAlive() const { return health_ > 0; }

    /// Health stays between 0 and what the player began with.
    /// @return The new health.
    int changeHealth(int amount);

    /// The player only points to the weapon; the bindings keep it alive.
    GB_NAME("wield") void setWeapon(const Weapon* weapon) { weapon_ = weapon; }
    /// @return The weapon, or nil for bare hands.
    const Weapon* getWeapon() const { return weapon_; }

private:
    std::string name_;
    int fullHealth_;
    int health_;
    int armour_;
    const Weapon* weapon_ = nullptr;
};

}  // namespace duel
