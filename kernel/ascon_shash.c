// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The crypto API's view of the core.
 *
 * The whole state is in the descriptor and holds no pointer, because a descriptor
 * may be copied or abandoned at any time.
 */

#include <crypto/internal/hash.h>
#include <linux/module.h>

#include "ascon_hw.h"

static int ascon_hash_init(struct shash_desc *desc)
{
	ascon_sponge_init(shash_desc_ctx(desc), ASCON_VARIANT_HASH);
	return 0;
}

static int ascon_hash256_init(struct shash_desc *desc)
{
	ascon_sponge_init(shash_desc_ctx(desc), ASCON_VARIANT_HASH256);
	return 0;
}

static int ascon_update_cpu(struct shash_desc *desc, const u8 *data, unsigned int len)
{
	ascon_sponge_update(shash_desc_ctx(desc), data, len, ascon_absorb_cpu);
	return 0;
}

static int ascon_final(struct shash_desc *desc, u8 *out)
{
	ascon_sponge_final(shash_desc_ctx(desc), out, ASCON_DIGEST_SIZE, ascon_absorb_cpu);
	return 0;
}

static int ascon_export(struct shash_desc *desc, void *out)
{
	memcpy(out, shash_desc_ctx(desc), sizeof(struct ascon_sponge));
	return 0;
}

static int ascon_import(struct shash_desc *desc, const void *in)
{
	struct ascon_sponge *sponge = shash_desc_ctx(desc);

	memcpy(sponge, in, sizeof(*sponge));
	if (sponge->offset < ASCON_BLOCK_SIZE && sponge->order <= ASCON_BIG_ENDIAN)
		return 0;
	memzero_explicit(sponge, sizeof(*sponge));
	return -EINVAL;
}

/* clang-format off */
#define ASCON_ALG(hash, driver, priority, flags) {				\
	.init			= ascon_##hash##_init,				\
	.update			= ascon_update_##driver,			\
	.final			= ascon_final,					\
	.export			= ascon_export,					\
	.import			= ascon_import,					\
	.descsize		= sizeof(struct ascon_sponge),			\
	.statesize		= sizeof(struct ascon_sponge),			\
	.digestsize		= ASCON_DIGEST_SIZE,				\
	.base.cra_name		= "ascon-" #hash,				\
	.base.cra_driver_name	= "ascon-" #hash "-" #driver,			\
	.base.cra_priority	= (priority),					\
	.base.cra_flags		= (flags),					\
	.base.cra_blocksize	= ASCON_BLOCK_SIZE,				\
	.base.cra_module	= THIS_MODULE,					\
}
/* clang-format on */

static struct shash_alg ascon_algs[] = {
	ASCON_ALG(hash, cpu, 100, 0),
	ASCON_ALG(hash256, cpu, 100, 0),
};

int ascon_shash_register(void)
{
	return crypto_register_shashes(ascon_algs, ARRAY_SIZE(ascon_algs));
}

void ascon_shash_unregister(void)
{
	crypto_unregister_shashes(ascon_algs, ARRAY_SIZE(ascon_algs));
}

MODULE_ALIAS_CRYPTO("ascon-hash");
MODULE_ALIAS_CRYPTO("ascon-hash-cpu");
MODULE_ALIAS_CRYPTO("ascon-hash256");
MODULE_ALIAS_CRYPTO("ascon-hash256-cpu");
