/* The options of a build, and the hints that a compiler may take beyond C99. */
#ifndef BK_RUNTIME_PORTABLE_H
#define BK_RUNTIME_PORTABLE_H

/* BK_SMALL is for consoles: it leaves out looks, meshes, and all bullets but plain ones. */
#ifdef BK_SMALL
#define BK_IS_SMALL 1
#define BK_NO_MESH 1
#define BK_SCALAR_ONLY 1
#else
#define BK_IS_SMALL 0
#endif

/* BK_NATIVE_ONLY leaves out the interpreters and the verifier, for a game whose fights are all
 * built with `--native`. */

/* Marks a function that is no part of the API, but that native fights call: a shared library must
 * export it. */
#define BK_FOR_NATIVE BK_API

/* BK_ASSERT states what the runtime's own code guarantees, whatever the script, image, snapshot or
 * host does: bad input gets a status or a fault, never an assertion. It is nothing unless the build
 * defines BK_ASSERTIONS, as debug and sanitizer builds do. A false one then stops the program. */
#ifndef BK_ASSERTIONS
#define BK_ASSERT(condition) ((void)0)
#elif defined(__GNUC__)
#define BK_ASSERT(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define BK_ASSERT(condition) ((condition) ? (void)0 : __debugbreak())
#endif

#ifdef __GNUC__
#define BK_LIKELY(x) __builtin_expect(!!(x), 1)
#define BK_UNLIKELY(x) __builtin_expect(!!(x), 0)
#define BK_ALWAYS_INLINE static inline __attribute__((always_inline))
#define BK_NEVER_INLINE static __attribute__((noinline))
#define BK_OUT_OF_LINE __attribute__((noinline)) /* for one that is not static */
#define BK_MAY_ALIAS __attribute__((may_alias))
#define BK_IS_CONSTANT(x) __builtin_constant_p(x)
#define BK_PREFETCH(address) __builtin_prefetch(address)
#else
#define BK_LIKELY(x) (x)
#define BK_UNLIKELY(x) (x)
#define BK_ALWAYS_INLINE static inline
#define BK_NEVER_INLINE static
#define BK_OUT_OF_LINE
#define BK_MAY_ALIAS
#define BK_IS_CONSTANT(x) 0
#define BK_PREFETCH(address) ((void)(address))
#endif

#ifdef __OPTIMIZE_SIZE__
#define BK_INLINE_FOR_SPEED static inline
#else
#define BK_INLINE_FOR_SPEED BK_ALWAYS_INLINE
#endif

/* A frame's inner loops stay fast in a build that is optimised for size. */
#if defined(__OPTIMIZE_SIZE__) && !defined(__clang__)
#define BK_HOT __attribute__((optimize("O2")))
#else
#define BK_HOT
#endif

#endif
