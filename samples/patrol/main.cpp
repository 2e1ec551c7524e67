// Loads a config, updates scripted entities, and reloads their scripts while they live. It never touches Lua's stack.
#include <genbindings/genbindings.h>

#include <filesystem>
#include <iostream>
#include <lua.hpp>
#include <map>
#include <memory>

#include "entity.h"

// Declared in patrol.hpp, which exists only in the build folder.
int register_all_patrol(lua_State* L);

namespace gb = genbindings;

namespace {

class World {
public:
    World(lua_State* state, const std::filesystem::path& configFile) : L(state) {
        const gb::Reference config = gb::runFile(L, configFile.string());
        seconds_ = config["seconds"].as<int>();
        frameRate_ = config["frame"]["rate"].valueOr(60);
        for (const gb::Reference& spec : config["entities"].elements()) spawn(spec, configFile.parent_path());
    }

    void play() {
        for (int second = 1; second <= seconds_; ++second) {
            for (int frame = 0; frame < frameRate_; ++frame) update(1.0 / frameRate_);
            for (const gb::Reference& scripted : entities_) {
                const auto& entity = scripted.as<const patrol::Entity&>();
                std::cout << entity.name << ' ' << entity.status() << " at " << entity.position.x << '\n';
            }
            std::cout << "Edit a script, and press Enter.\n" << std::flush;
            if (std::string line; std::getline(std::cin, line)) reload();
        }
    }

private:
    void spawn(const gb::Reference& spec, const std::filesystem::path& folder) {
        const std::string script = (folder / spec["script"].as<std::string>()).string();
        gb::Reference& kind = kinds_[script];
        if (!kind) kind = gb::runFile(L, script);
        const gb::Reference entity = kind.tryCall<gb::Reference>().value();
        entity["name"] = spec["name"].as<std::string>();
        entity["position"] = spec["position"].valueOr(patrol::Vec2{});
        if (spec["fields"].exists()) {
            for (const auto& [key, value] : spec["fields"].pairs()) entity[key] = value;
        }
        entities_.push_back(entity);
    }

    /// One entity's mistake does not stop the others.
    void update(double dt) const {
        for (const gb::Reference& entity : entities_) {
            if (const auto result = entity.tryCallMethod("update", dt); !result) {
                std::cerr << entity["name"].as<std::string>() << ": " << result.error().what() << '\n';
            }
        }
    }

    /// A script that does not compile leaves its entities as they were.
    void reload() const {
        for (const auto& [script, kind] : kinds_) {
            try {
                gb::runFile<void>(L, script);
            } catch (const std::exception& error) {
                std::cerr << error.what() << '\n';
            }
        }
    }

    lua_State* L;
    int seconds_ = 0;
    int frameRate_ = 0;
    std::map<std::string, gb::Reference> kinds_;
    std::vector<gb::Reference> entities_;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: " << argv[0] << " CONFIG.lua\n";
        return 2;
    }
    const std::unique_ptr<lua_State, void (*)(lua_State*)> state(luaL_newstate(), lua_close);
    luaL_openlibs(state.get());
    register_all_patrol(state.get());
    try {
        World(state.get(), argv[1]).play();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
