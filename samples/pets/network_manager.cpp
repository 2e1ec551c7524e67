#include "network_manager.h"

#include <iostream>
#include <utility>

namespace pp {
namespace {

NetworkResponse serve(const std::string& path, const Json::Value& params) {
    if (path == "/echo") return {200, params};
    if (path != "/pets/catch") return {404, "no such path: " + path};
    Json::Value pet;
    pet["name"] = params["area"] == "volcano" ? "Cinder" : "Sprout";
    Json::Value& skill = pet["skills"].append(Json::objectValue);
    skill["id"] = 7;
    skill["name"] = "Tackle";
    skill["power"] = 40;
    return {200, pet};
}

}  // namespace

NetworkManager* NetworkManager::getInstance() {
    static NetworkManager instance;
    return &instance;
}

NetworkManager::NetworkManager() : worker_([this] { work(); }) {}

NetworkManager::~NetworkManager() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_one();
    worker_.join();
}

void NetworkManager::get(const std::string& path, Json::Value& params, std::function<void(NetworkResponse*)> callback) {
    const std::lock_guard lock(mutex_);
    params["serial"] = ++serial_;
    requests_.push_back({path, params, std::move(callback)});
    changed_.notify_one();
}

void NetworkManager::work() {
    while (true) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return stopping_ || !requests_.empty(); });
        if (stopping_) return;
        const Request request = std::move(requests_.front());
        requests_.pop_front();
        lock.unlock();
        try {
            NetworkResponse response = serve(request.path, request.params);
            // A Lua callback makes this thread wait for the host's next pump, and throws if its state closes first.
            if (request.callback) request.callback(&response);
        } catch (const std::exception& error) {
            std::cerr << request.path << " was not answered: " << error.what() << '\n';
        }
    }
}

}  // namespace pp
