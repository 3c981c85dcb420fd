/* What libxml2, libarchive and jansson would learn from their configure scripts, for the platforms of a release. */
#ifndef RELEASE_CONFIG_H
#define RELEASE_CONFIG_H

#define HAVE_ATOMIC_BUILTINS 1
#define HAVE_CTYPE_H 1
#define HAVE_DECL_INT32_MAX 1
#define HAVE_DECL_INT32_MIN 1
#define HAVE_DECL_INT64_MAX 1
#define HAVE_DECL_INT64_MIN 1
#define HAVE_DECL_INTMAX_MAX 1
#define HAVE_DECL_INTMAX_MIN 1
#define HAVE_DECL_SIZE_MAX 1
#define HAVE_DECL_SSIZE_MAX 1
#define HAVE_DECL_UINT32_MAX 1
#define HAVE_DECL_UINT64_MAX 1
#define HAVE_DECL_UINTMAX_MAX 1
#define HAVE_EILSEQ 1
#define HAVE_ERRNO_H 1
#define HAVE_FCNTL_H 1
#define HAVE_GETTIMEOFDAY 1
#define HAVE_INTTYPES_H 1
#define HAVE_LIMITS_H 1
#define HAVE_MEMMOVE 1
#define HAVE_RAND 1
#define HAVE_SRAND 1
#define HAVE_STDARG_H 1
#define HAVE_STDINT_H 1
#define HAVE_STDLIB_H 1
#define HAVE_STRING_H 1
#define HAVE_SYS_STAT_H 1
#define HAVE_SYS_TIME_H 1
#define HAVE_SYS_TYPES_H 1
#define HAVE_TIME 1
#define HAVE_TIME_H 1
#define HAVE_UNISTD_H 1
#define HAVE_VA_COPY 1
#define HAVE_WCHAR_H 1
#define HAVE_WCHAR_T 1
#define HAVE_WCRTOMB 1
#define HAVE_WCSCPY 1
#define HAVE_WCSLEN 1
#define HAVE_WMEMCMP 1
#define HAVE_WMEMCPY 1
#define HAVE_WMEMMOVE 1
#define ICONV_CONST
#define SIZEOF_WCHAR_T __SIZEOF_WCHAR_T__
#define VA_COPY va_copy

#if defined(_WIN32)
#define HAVE_WIN32_THREADS 1
#define HAVE_COMPILER_TLS 1
#define HAVE_WINCRYPT_H 1
#elif defined(__wasi__)
#include <unistd.h>
#define dup(descriptor) (-1)
#else
#define HAVE_PTHREAD_H 1
#endif

#ifdef IN_LIBXML
/* libxml2 refuses an encoding unless iconv can also write it, which musl's often cannot. testglean only reads. */
#include <iconv.h>
#define iconv_open(to, from) iconv_open("UTF-8", from)
#endif

#ifdef __LIBARCHIVE_BUILD
#define __LIBARCHIVE_CONFIG_H_INCLUDED 1

/* The ways in which a zip file's member may be compressed. */
#define HAVE_BZLIB_H 1
#define HAVE_LIBLZMA 1
#define HAVE_LIBZSTD 1
#define HAVE_LZMA_H 1
#define HAVE_ZLIB_H 1
#define HAVE_ZSTD_H 1

/* A member's name is wanted in UTF-8, whatever the machine's locale. */
#define HAVE_NL_LANGINFO 1
#define nl_langinfo(item) "UTF-8"
#ifdef _WIN32
#include <locale.h>
#define setlocale(category, name) "any.UTF-8"
#define GetOEMCP GetACP
#define gid_t short
#define uid_t short
#else
#define HAVE_LOCALTIME_R 1
#endif

#ifdef __APPLE__
/* Keeps libarchive from CommonCrypto, which only Apple's SDK has. testglean decrypts nothing. */
#include <AvailabilityMacros.h>
#undef MAC_OS_X_VERSION_MAX_ALLOWED
#define MAC_OS_X_VERSION_MAX_ALLOWED 0
#endif
#endif

#endif
