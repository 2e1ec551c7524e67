#pragma once

#include <map>
#include <string>
#include <vector>

namespace pp {

enum class Element { Fire, Water, Grass };

/// A move that a pet has learnt.
class SkillModel {
public:
    SkillModel(int id, std::string name, int power);

    int getId() const { return id_; }
    const std::string& getName() const { return name_; }
    int getPower() const { return power_; }
    /// Adds a tenth to the power, up to 999.
    void upgrade();

private:
    int id_;
    std::string name_;
    int power_;
};

/// A pet in the player's collection.
class PetModel {
public:
    PetModel(std::string name, Element element);

    const std::string& getName() const { return name_; }
    void setName(const std::string& name) { name_ = name; }
    Element getElement() const { return element_; }
    int getLevel() const { return 1 + experience_ / 100; }

    /// @param points From 0 to 1000.
    /// @return Whether the pet gained a level.
    bool train(int points = 10);
    /// Learning an id again changes nothing.
    SkillModel& learn(int id, const std::string& name, int power);
    /// @return The skill, or nil if the pet has not learnt it.
    SkillModel* getSkillById(int id);
    std::vector<int> getSkillIds() const;

private:
    std::string name_;
    Element element_;
    int experience_ = 0;
    std::map<int, SkillModel> skills_;
};

}  // namespace pp
