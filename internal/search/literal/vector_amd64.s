//go:build !portable

#include "textflag.h"

// BUCKETS leaves in out, for each of 32 bytes, the buckets that allow it at one place of the fingerprint.
#define BUCKETS(place, low, high, out) \
	VMOVDQU place(SI)(AX*1), out; \
	VPSRLW  $4, out, Y11;         \
	VPAND   Y8, out, out;         \
	VPAND   Y8, Y11, Y11;         \
	VPSHUFB out, low, out;        \
	VPSHUFB Y11, high, Y11;       \
	VPAND   Y11, out, out

// func candidatesAVX2(nibbles *[4][2][16]byte, text []byte, from int) (at int, mask uint32)
TEXT ·candidatesAVX2(SB), NOSPLIT, $0-52
	MOVQ nibbles+0(FP), DI
	MOVQ text_base+8(FP), SI
	MOVQ text_len+16(FP), CX
	MOVQ from+32(FP), AX
	SUBQ $35, CX                // the last offset at which a step fits

	VBROADCASTI128 0(DI), Y0
	VBROADCASTI128 16(DI), Y1
	VBROADCASTI128 32(DI), Y2
	VBROADCASTI128 48(DI), Y3
	VBROADCASTI128 64(DI), Y4
	VBROADCASTI128 80(DI), Y5
	VBROADCASTI128 96(DI), Y6
	VBROADCASTI128 112(DI), Y7
	MOVL           $15, DX
	VMOVD          DX, X8
	VPBROADCASTB   X8, Y8
	XORL           DX, DX

step:
	CMPQ   AX, CX
	JGT    done
	BUCKETS(0, Y0, Y1, Y9)
	BUCKETS(1, Y2, Y3, Y10)
	VPAND  Y10, Y9, Y9
	BUCKETS(2, Y4, Y5, Y10)
	VPAND  Y10, Y9, Y9
	BUCKETS(3, Y6, Y7, Y10)
	VPTEST Y10, Y9
	JNZ    found
	ADDQ   $32, AX
	JMP    step

found:
	VPAND     Y10, Y9, Y9
	VPXOR     Y10, Y10, Y10
	VPCMPEQB  Y10, Y9, Y9
	VPMOVMSKB Y9, DX
	NOTL      DX

done:
	VZEROUPPER
	MOVQ AX, at+40(FP)
	MOVL DX, mask+48(FP)
	RET
