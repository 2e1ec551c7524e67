// Short macros of the kind that Apple's, Unreal's, X11's, Qt's and Windows' headers define.
#pragma once
#define nil nullptr
#define Nil nullptr
#define check(condition) ((void)(condition))
#define verify(condition) ((void)(condition))
#define ensure(condition) (!!(condition))
#define None 0L
#define Bool int
#define Status int
#define Success 0
#define Always 2
#define slots
#define signals public
#define emit
#define interface struct
#define near
#define far
#define small char
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
