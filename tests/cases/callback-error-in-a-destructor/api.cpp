#include "api.h"

struct api::Window::Parts {
    ~Parts() {
        notify();
        if (observer != nullptr) observer->gone();
    }
    void notify() {
        for (const auto& listener : std::vector<std::function<void()>>(listeners)) listener();
    }
    std::vector<std::function<void()>> listeners;
    Observer* observer = nullptr;
};
api::Window::Window() : parts_(new Parts) {}
api::Window::~Window() = default;
void api::Window::watch(std::function<void()> listener) { parts_->listeners.push_back(std::move(listener)); }
void api::Window::observe(Observer* observer) { parts_->observer = observer; }
void api::Window::reset() { parts_ = std::make_unique<Parts>(); }
void api::Window::notify() { parts_->notify(); }

int api::guarded(const std::function<void()>& atExit) {
    const Dialog guard{atExit};
    return 7;
}

std::string api::catching(const std::function<void()>& inDestructor) {
    std::string caught;
    guarded([&] {
        try {
            inDestructor();
        } catch (const std::exception& error) {
            caught = error.what();
        }
    });
    return caught;
}
