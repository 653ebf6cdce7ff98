// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Hashing in this process: the core, behind checks that turn misuse into an error. */

#include <errno.h>

#include <asconhash.h>

#include "path.h"

_Static_assert((int)ASCON_HASH == ASCON_VARIANT_HASH &&
		       (int)ASCON_HASH256 == ASCON_VARIANT_HASH256 &&
		       (int)ASCON_XOF128 == ASCON_VARIANT_XOF128 &&
		       (int)ASCON_CXOF128 == ASCON_VARIANT_CXOF128,
	       "an algorithm is passed to the core as a variant");

/* A wiped state is PHASE_NONE, so reuse after final fails instead of hashing from zeros. */
enum phase {
	PHASE_NONE,
	PHASE_ABSORBING,
	PHASE_SQUEEZING
};

struct __attribute__((may_alias)) stream {
	struct ascon_sponge sponge;
	enum ascon_algorithm algorithm;
	enum phase phase;
};

_Static_assert(sizeof(struct stream) <= sizeof(struct ascon_state), "the ABI fixes this size");

static bool is_xof(enum ascon_algorithm algorithm)
{
	return algorithm == ASCON_XOF128 || algorithm == ASCON_CXOF128;
}

static struct stream *start(struct ascon_state *state, enum ascon_algorithm algorithm)
{
	struct stream *stream = (struct stream *)state;

	ascon_sponge_init(&stream->sponge, (enum ascon_variant)algorithm);
	stream->algorithm = algorithm;
	stream->phase = PHASE_ABSORBING;
	return stream;
}

static void squeeze(struct stream *stream, void *out, size_t len)
{
	if (stream->phase == PHASE_ABSORBING)
		ascon_sponge_pad(&stream->sponge);
	stream->phase = PHASE_SQUEEZING;
	ascon_sponge_squeeze(&stream->sponge, out, len, ascon_best_path()->absorb);
}

int ascon_cxof128_init(struct ascon_state *state, const void *customization, size_t len)
{
	if (len > ASCON_CUSTOMIZATION_MAX)
		return -EINVAL;
	ascon_sponge_customize(&start(state, ASCON_CXOF128)->sponge, customization, len,
			       ascon_best_path()->absorb);
	return 0;
}

int ascon_init(struct ascon_state *state, enum ascon_algorithm algorithm)
{
	if ((unsigned int)algorithm > ASCON_CXOF128)
		return -EINVAL;
	if (algorithm == ASCON_CXOF128)
		return ascon_cxof128_init(state, NULL, 0);
	start(state, algorithm);
	return 0;
}

int ascon_update(struct ascon_state *state, const void *data, size_t len)
{
	struct stream *stream = (struct stream *)state;

	if (stream->phase != PHASE_ABSORBING)
		return -EINVAL;
	ascon_sponge_update(&stream->sponge, data, len, ascon_best_path()->absorb);
	return 0;
}

int ascon_squeeze(struct ascon_state *state, void *out, size_t len)
{
	struct stream *stream = (struct stream *)state;

	if (stream->phase == PHASE_NONE || !is_xof(stream->algorithm))
		return -EINVAL;
	squeeze(stream, out, len);
	return 0;
}

int ascon_final(struct ascon_state *state, void *out, size_t len)
{
	struct stream *stream = (struct stream *)state;

	if (stream->phase == PHASE_NONE || (!is_xof(stream->algorithm) && len != ASCON_HASH_BYTES))
		return -EINVAL;
	squeeze(stream, out, len);
	memzero_explicit(state, sizeof(*state));
	return 0;
}

int ascon_digest(enum ascon_algorithm algorithm, void *out, size_t out_len, const void *message,
		 size_t len)
{
	struct ascon_state state;

	if ((!is_xof(algorithm) && out_len != ASCON_HASH_BYTES) || ascon_init(&state, algorithm))
		return -EINVAL;
	ascon_update(&state, message, len);
	return ascon_final(&state, out, out_len);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the prototype is fixed */
void ascon_hash(uint32_t *digest, uint32_t *message, uint8_t mlen)
{
	uint32_t bytes[UINT8_MAX];

	for (unsigned int i = 0; i < mlen; i++)
		bytes[i] = htobe32(message[i]);
	ascon_digest(ASCON_HASH, digest, ASCON_HASH_BYTES, mlen ? bytes : NULL,
		     mlen * sizeof(*bytes));
	memzero_explicit(bytes, mlen * sizeof(*bytes));
	for (unsigned int i = 0; i < ASCON_HASH_BYTES / sizeof(*digest); i++)
		digest[i] = be32toh(digest[i]);
}

int ascon_digest_many(enum ascon_algorithm algorithm, void *out, size_t out_len,
		      const void *const messages[], const size_t lens[], size_t count)
{
	if ((unsigned int)algorithm > ASCON_CXOF128 ||
	    (!is_xof(algorithm) && out_len != ASCON_HASH_BYTES))
		return -EINVAL;
	for (size_t i = 0; i < count; i++)
		ascon_digest(algorithm, (u8 *)out + i * out_len, out_len, messages[i], lens[i]);
	return 0;
}

int ascon_update_many(struct ascon_state *const states[], const void *const data[],
		      const size_t lens[], size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (((struct stream *)states[i])->phase != PHASE_ABSORBING)
			return -EINVAL;
	for (size_t i = 0; i < count; i++)
		ascon_update(states[i], data[i], lens[i]);
	return 0;
}

int ascon_final_many(struct ascon_state *const states[], void *out, size_t out_len, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct stream *stream = (struct stream *)states[i];

		if (stream->phase == PHASE_NONE ||
		    (!is_xof(stream->algorithm) && out_len != ASCON_HASH_BYTES))
			return -EINVAL;
	}
	for (size_t i = 0; i < count; i++)
		ascon_final(states[i], (u8 *)out + i * out_len, out_len);
	return 0;
}

size_t ascon_batch_lanes(void)
{
	return 1;
}

const char *ascon_batch_implementation(void)
{
	return ascon_implementation();
}
