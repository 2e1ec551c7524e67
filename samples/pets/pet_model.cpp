#include "pet_model.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace pp {
namespace {

constexpr int kMaxPower = 999;
constexpr int kMaxExperience = 9900;

}  // namespace

SkillModel::SkillModel(int id, std::string name, int power)
    : id_(id), name_(std::move(name)), power_(std::clamp(power, 0, kMaxPower)) {}

void SkillModel::upgrade() { power_ = std::min(power_ + power_ / 10, kMaxPower); }

PetModel::PetModel(std::string name, Element element) : name_(std::move(name)), element_(element) {}

bool PetModel::train(int points) {
    if (points < 0 || points > 1000) throw std::out_of_range("a lesson gives 0 to 1000 points");
    const int before = getLevel();
    experience_ = std::min(experience_ + points, kMaxExperience);
    return getLevel() > before;
}

SkillModel& PetModel::learn(int id, const std::string& name, int power) {
    return skills_.try_emplace(id, id, name, power).first->second;
}

SkillModel* PetModel::getSkillById(int id) {
    const auto found = skills_.find(id);
    return found != skills_.end() ? &found->second : nullptr;
}

std::vector<int> PetModel::getSkillIds() const {
    std::vector<int> ids;
    ids.reserve(skills_.size());
    for (const auto& entry : skills_) ids.push_back(entry.first);
    return ids;
}

}  // namespace pp
