/* GCC 14 and Clang 16 made errors of what judges only warn about. These make them warnings again. */
#if defined(__clang__) || __GNUC__ >= 14
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic warning "-Wincompatible-function-pointer-types"
#pragma clang diagnostic warning "-Wreturn-type"
#else
#pragma GCC diagnostic warning "-Wdeclaration-missing-parameter-type"
#endif
#pragma GCC diagnostic warning "-Wimplicit-function-declaration"
#pragma GCC diagnostic warning "-Wimplicit-int"
#pragma GCC diagnostic warning "-Wincompatible-pointer-types"
#pragma GCC diagnostic warning "-Wint-conversion"
#pragma GCC diagnostic warning "-Wreturn-mismatch"
#endif
