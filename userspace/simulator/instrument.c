// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include "simulator/instrument.h"

#include <valgrind/pub_tool_machine.h>

#include "simulator/caches.h"
#include "simulator/instructions.h"

/* Every platform in rules.mk is little-endian, and runs programs of its own word size. */
#define WORD_TYPE     (VG_WORDSIZE == 8 ? Ity_I64 : Ity_I32)
#define WORD_OP(name) (VG_WORDSIZE == 8 ? Iop_##name##64 : Iop_##name##32)
#define WORD_SHIFT    (VG_WORDSIZE == 8 ? 3 : 2)

/* The form is flat: an operand is a constant or a temporary, never another operation. */
static IRExpr *temporary(IRSB *out, IRType type, IRExpr *value)
{
	IRTemp name = newIRTemp(out->tyenv, type);

	addStmtToIRSB(out, IRStmt_WrTmp(name, value));
	return IRExpr_RdTmp(name);
}

static IRExpr *word_op(IRSB *out, IROp op, IRExpr *left, IRExpr *right)
{
	return temporary(out, WORD_TYPE, IRExpr_Binop(op, left, right));
}

static IRExpr *shift_by(unsigned int bits)
{
	return IRExpr_Const(IRConst_U8(bits));
}

/* *counter += amount */
static void add_to(IRSB *out, ULong *counter, ULong amount)
{
	IRExpr *address = mkIRExpr_HWord((HWord)counter);
	IRExpr *old = temporary(out, Ity_I64, IRExpr_Load(Iend_LE, Ity_I64, address));
	IRExpr *sum = IRExpr_Binop(Iop_Add64, old, IRExpr_Const(IRConst_U64(amount)));

	addStmtToIRSB(out, IRStmt_Store(Iend_LE, address, temporary(out, Ity_I64, sum)));
}

/* latest_lines[line & (sets - 1)] != line */
static IRExpr *is_not_latest(IRSB *out, IRExpr *line)
{
	IRExpr *set = word_op(out, WORD_OP(And), line, mkIRExpr_HWord(caches[0].sets - 1));
	IRExpr *offset = word_op(out, WORD_OP(Shl), set, shift_by(WORD_SHIFT));
	IRExpr *address = word_op(out, WORD_OP(Add), offset, mkIRExpr_HWord((HWord)latest_lines));
	IRExpr *latest = temporary(out, WORD_TYPE, IRExpr_Load(Iend_LE, WORD_TYPE, address));

	return temporary(out, Ity_I1, IRExpr_Binop(WORD_OP(CmpNE), latest, line));
}

struct access {
	IRExpr *address; /* NULL if there is no access */
	Bool writes;
	IRExpr *condition; /* NULL if there is none */
};

static struct access access_of(const IRStmt *statement)
{
	const IRExpr *value;
	const IRDirty *helper;

	switch (statement->tag) {
	case Ist_WrTmp:
		value = statement->Ist.WrTmp.data;
		return (struct access){ .address = value->tag == Iex_Load ? value->Iex.Load.addr :
									    NULL };
	case Ist_Store:
		return (struct access){ statement->Ist.Store.addr, True, NULL };
	case Ist_LoadG:
		return (struct access){ statement->Ist.LoadG.details->addr, False,
					statement->Ist.LoadG.details->guard };
	case Ist_StoreG:
		return (struct access){ statement->Ist.StoreG.details->addr, True,
					statement->Ist.StoreG.details->guard };
	case Ist_CAS:
		return (struct access){ statement->Ist.CAS.details->addr, True, NULL };
	case Ist_LLSC:
		return (struct access){ statement->Ist.LLSC.addr, !!statement->Ist.LLSC.storedata,
					NULL };
	case Ist_Dirty:
		helper = statement->Ist.Dirty.details;
		return (struct access){ helper->mAddr, helper->mFx != Ifx_Read, helper->guard };
	default:
		return (struct access){ 0 };
	}
}

/* Only the line of its first byte is simulated. */
static void simulate(IRSB *out, struct access access, struct instruction *by,
		     unsigned int line_bits)
{
	IRExpr *line = word_op(out, WORD_OP(Shr), access.address, shift_by(line_bits));
	IRDirty *call = unsafeIRDirty_0_N(
		0, "caches_use", VG_(fnptr_to_fnentry)(access.writes ? caches_write : caches_read),
		mkIRExprVec_2(mkIRExpr_HWord((HWord)by->count), line));

	call->guard = is_not_latest(out, line);
	if (access.condition)
		call->guard = temporary(out, Ity_I1,
					IRExpr_Binop(Iop_And1, call->guard, access.condition));
	addStmtToIRSB(out, IRStmt_Dirty(call));
	by->count[access.writes ? SIMULATED_WRITES : SIMULATED_READS]++;
}

static struct instruction *marked_by(const IRStmt *mark)
{
	return instruction_at(mark->Ist.IMark.addr);
}

IRSB *with_caches(const IRSB *block, unsigned int line_bits)
{
	IRSB *out = deepCopyIRSBExceptStmts(block);
	struct instruction *current = NULL;

	for (Int i = 0; i < block->stmts_used; i++) {
		IRStmt *statement = block->stmts[i];
		struct access access = access_of(statement);

		addStmtToIRSB(out, statement);
		/* What comes before the first mark is valgrind's own. */
		if (statement->tag == Ist_IMark) {
			current = marked_by(statement);
			add_to(out, &current->count[SIMULATED_EXECUTED], 1);
		} else if (current && access.address) {
			simulate(out, access, current, line_bits);
		}
	}
	return out;
}

/* The instructions from statement @first up to the next way out of the block. */
static ULong run_length(const IRSB *block, Int first)
{
	ULong length = 0;

	for (Int i = first; i < block->stmts_used && block->stmts[i]->tag != Ist_Exit; i++)
		length += block->stmts[i]->tag == Ist_IMark;
	return length;
}

IRSB *with_total(const IRSB *block)
{
	IRSB *out = deepCopyIRSBExceptStmts(block);
	Bool counted = False;

	for (Int i = 0; i < block->stmts_used; i++) {
		IRStmt *statement = block->stmts[i];

		addStmtToIRSB(out, statement);
		if (statement->tag == Ist_Exit) {
			counted = False;
		} else if (statement->tag == Ist_IMark && !counted) {
			add_to(out, &marked_by(statement)->count[SIMULATED_EXECUTED],
			       run_length(block, i));
			counted = True;
		}
	}
	return out;
}
