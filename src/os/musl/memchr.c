/* Replaces musl's memchr in the static executable for x86-64. That one goes bytewise at both ends of a line. */
#include <emmintrin.h>
#include <stdint.h>

void *memchr(const void *bytes, int sought, size_t length);

/* `length` may reach past the first match into memory that is not there, as in strnlen. An aligned block never crosses
 * a page, so it is safe to read whole as long as the compiler does not see which object it overlaps. */
__attribute__((noinline, used)) void *memchr(const void *bytes, int sought, size_t length)
{
    const __m128i pattern = _mm_set1_epi8((char)sought);
    const uintptr_t start = (uintptr_t)bytes;
    for (size_t done = 0; done < length;) {
        const size_t skipped = (start + done) % sizeof pattern;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        const __m128i block = _mm_load_si128((const __m128i *)(start + done - skipped));
        const unsigned matches = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(block, pattern)) >> skipped;
        if (matches) {
            done += (size_t)__builtin_ctz(matches);
            return done < length ? (void *)(start + done) : NULL; /* NOLINT(performance-no-int-to-ptr) */
        }
        done += sizeof pattern - skipped;
    }
    return NULL;
}
