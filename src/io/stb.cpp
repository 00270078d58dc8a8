// stb's code, compiled once.
#define STBI_ONLY_BMP
#define STBI_FAILURE_USERMSG
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image.h>
#include <stb_image_write.h>
