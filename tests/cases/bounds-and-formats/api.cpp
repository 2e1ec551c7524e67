#include "api.h"
namespace api {
int Prebuilt::GetCount() const { return 2; }
int& Prebuilt::operator[](unsigned index) { return items_[index]; }
Point& Places::operator[](const std::string& name) { return near_[name]; }
bool Places::contains(const std::string& name) const { return near_.count(name) != 0; }
int Places::size() const { return static_cast<int>(near_.size()); }
int parse(const char* xml, std::size_t nBytes) { return static_cast<int>(nBytes + 1 != 0 ? nBytes : std::strlen(xml)); }
int send(const char* data, int size) { return data[size - 1]; }
int outline(const Point* vertices, int count) { return vertices[count - 1].x; }
int loadFont(const char*, int size) { return size; }
int stock(const Point*, int count) { return count; }
int pad(const char*, int length) { return length; }
Mask& operator|=(Mask& a, Mask) { return a; }
}  // namespace api
