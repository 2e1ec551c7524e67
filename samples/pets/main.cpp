#include <genbindings/genbindings.h>

#include "host/script_host.h"
#include "pet_model.h"
#include "pets.hpp"

namespace {

/// A method that is bound by hand, because C++ has none like it: `pet:totalPower(1, 7, ...)` takes any number of ids.
/// hand_written.lua describes it to the editor.
int totalPower(genbindings::Call& call) {
    auto& pet = call.self<pp::PetModel>();
    std::int64_t total = 0;
    for (int position = 1; position <= call.count; ++position) {
        const pp::SkillModel* skill = pet.getSkillById(call.arg<int>(position));
        if (skill == nullptr) call.refuse(call.stackIndex(position), "the pet has not learnt this skill");
        total += skill->getPower();
    }
    return call.result(total);
}

int openBindings(lua_State* L) {
    register_all_pets(L);
    genbindings::addMethod<pp::PetModel>(L, "totalPower", totalPower);
    return 0;
}

}  // namespace

int main(int argc, char** argv) { return runScript(argc, argv, openBindings); }
