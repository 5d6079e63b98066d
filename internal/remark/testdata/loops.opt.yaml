--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 7, Column: 64 }
Function:        calls
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          calls
    DebugLoc:        { File: loops.c, Line: 7, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 10, Column: 67 }
Function:        roots
Args:
  - Callee:          sqrt
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          roots
    DebugLoc:        { File: loops.c, Line: 10, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 20 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 20 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 20 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 20 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 29 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 29 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 29 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 29 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 38 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 38 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 38 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 38 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 47 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 47 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 47 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 47 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 56 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 56 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 56 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 56 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 65 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 65 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 65 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: loops.c, Line: 15, Column: 65 }
Function:        large
Args:
  - Callee:          elsewhere
    DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            TooCostly
DebugLoc:        { File: loops.c, Line: 16, Column: 28 }
Function:        caller
Args:
  - String:          ''''
  - Callee:          large
    DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
  - String:          ''' not inlined into '''
  - Caller:          caller
    DebugLoc:        { File: loops.c, Line: 16, Column: 0 }
  - String:          ''' because too costly to inline '
  - String:          '(cost='
  - Cost:            '700'
  - String:          ', threshold='
  - Threshold:       '674'
  - String:          ')'
...
--- !AnalysisFPCommute
Pass:            loop-vectorize
Name:            CantReorderFPOps
DebugLoc:        { File: loops.c, Line: 4, Column: 76 }
Function:        floats
Args:
  - String:          'loop not vectorized: cannot prove it is safe to reorder floating-point operations'
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: loops.c, Line: 4, Column: 46 }
Function:        floats
Args:
  - String:          loop not vectorized
...
--- !Passed
Pass:            loop-vectorize
Name:            Vectorized
DebugLoc:        { File: loops.c, Line: 5, Column: 35 }
Function:        add
Args:
  - String:          'vectorized '
  - String:          ''
  - String:          'loop (vectorization width: '
  - VectorizationFactor: '4'
  - String:          ', interleaved count: '
  - InterleaveCount: '2'
  - String:          ')'
...
--- !Analysis
Pass:            loop-vectorize
Name:            UnsafeDep
DebugLoc:        { File: loops.c, Line: 6, Column: 63 }
Function:        prefix
Args:
  - String:          'loop not vectorized: '
  - String:          'unsafe dependent memory operations in loop. Use #pragma clang loop distribute(enable) to allow loop distribution to attempt to isolate the offending operations into a separate loop'
  - String:          "\nBackward loop carried data dependence."
  - String:          ' Memory location is the same as accessed at '
  - Location:        'loops.c:6:66'
    DebugLoc:        { File: loops.c, Line: 6, Column: 66 }
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: loops.c, Line: 6, Column: 30 }
Function:        prefix
Args:
  - String:          loop not vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeLibcall
DebugLoc:        { File: loops.c, Line: 7, Column: 64 }
Function:        calls
Args:
  - String:          'loop not vectorized: '
  - String:          call instruction cannot be vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeInstruction
DebugLoc:        { File: loops.c, Line: 7, Column: 29 }
Function:        calls
Args:
  - String:          'loop not vectorized: '
  - String:          instruction cannot be vectorized
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: loops.c, Line: 7, Column: 29 }
Function:        calls
Args:
  - String:          loop not vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            PotentiallyFaultingLoadsNotSupported
DebugLoc:        { File: loops.c, Line: 8, Column: 27 }
Function:        find
Args:
  - String:          'loop not vectorized: '
  - String:          Auto-vectorization of loops with potentially faulting load is not supported
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantIdentifyArrayBounds
DebugLoc:        { File: loops.c, Line: 9, Column: 79 }
Function:        histogram
Args:
  - String:          'loop not vectorized: '
  - String:          cannot identify array bounds
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: loops.c, Line: 9, Column: 51 }
Function:        histogram
Args:
  - String:          loop not vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeLibcall
DebugLoc:        { File: loops.c, Line: 10, Column: 67 }
Function:        roots
Args:
  - String:          'loop not vectorized: '
  - String:          library call cannot be vectorized. Try compiling with -fno-math-errno, -ffast-math, or similar flags
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeInstruction
DebugLoc:        { File: loops.c, Line: 10, Column: 32 }
Function:        roots
Args:
  - String:          'loop not vectorized: '
  - String:          instruction cannot be vectorized
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: loops.c, Line: 10, Column: 32 }
Function:        roots
Args:
  - String:          loop not vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: loops.c, Line: 11, Column: 53 }
Function:        hash
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: loops.c, Line: 11, Column: 53 }
Function:        hash
Args:
  - String:          loop not vectorized
...
--- !Missed
Pass:            loop-vectorize
Name:            VectorizationNotBeneficial
DebugLoc:        { File: loops.c, Line: 12, Column: 37 }
Function:        divide
Args:
  - String:          the cost-model indicates that vectorization is not beneficial
...
--- !Missed
Pass:            loop-vectorize
Name:            InterleavingNotBeneficial
DebugLoc:        { File: loops.c, Line: 12, Column: 37 }
Function:        divide
Args:
  - String:          the cost-model indicates that interleaving is not beneficial
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        floats
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        floats
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '2'
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '1'
  - String:          "\n"
  - String:          CMP32ri
  - String:          ': '
  - INST_CMP32ri:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        floats
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
  - String:          XORPSrr
  - String:          ': '
  - INST_XORPSrr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        floats
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
  - String:          XORPSrr
  - String:          ': '
  - INST_XORPSrr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        floats
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
  - String:          XORPSrr
  - String:          ': '
  - INST_XORPSrr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        floats
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADDSSrm
  - String:          ': '
  - INST_ADDSSrm:    '8'
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        floats
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST64rr
  - String:          ': '
  - INST_TEST64rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        floats
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          LEA64r
  - String:          ': '
  - INST_LEA64r:     '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        floats
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADDSSrm
  - String:          ': '
  - INST_ADDSSrm:    '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        floats
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: loops.c, Line: 4, Column: 0 }
Function:        floats
Args:
  - NumInstructions: '35'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32ri
  - String:          ': '
  - INST_CMP32ri:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '2'
  - String:          "\n"
  - String:          LEA64r
  - String:          ': '
  - INST_LEA64r:     '2'
  - String:          "\n"
  - String:          SETCCr
  - String:          ': '
  - INST_SETCCr:     '2'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST8rr
  - String:          ': '
  - INST_TEST8rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '2'
  - String:          "\n"
  - String:          AND64ri32
  - String:          ': '
  - INST_AND64ri32:  '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32mr
  - String:          ': '
  - INST_ADD32mr:    '1'
  - String:          "\n"
  - String:          DEC64r
  - String:          ': '
  - INST_DEC64r:     '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP64ri32
  - String:          ': '
  - INST_CMP64ri32:  '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          SUB64rr
  - String:          ': '
  - INST_SUB64rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32mr
  - String:          ': '
  - INST_ADD32mr:    '4'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '4'
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '2'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '2'
  - String:          "\n"
  - String:          SHL64ri
  - String:          ': '
  - INST_SHL64ri:    '1'
  - String:          "\n"
  - String:          SHR32ri
  - String:          ': '
  - INST_SHR32ri:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOVDQUrm
  - String:          ': '
  - INST_MOVDQUrm:   '4'
  - String:          "\n"
  - String:          MOVDQUmr
  - String:          ': '
  - INST_MOVDQUmr:   '2'
  - String:          "\n"
  - String:          PADDDrr
  - String:          ': '
  - INST_PADDDrr:    '2'
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32rr
  - String:          ': '
  - INST_CMP32rr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        add
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: loops.c, Line: 5, Column: 0 }
Function:        add
Args:
  - NumInstructions: '60'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        prefix
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32ri
  - String:          ': '
  - INST_CMP32ri:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        prefix
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '2'
  - String:          "\n"
  - String:          ADD32ri
  - String:          ': '
  - INST_ADD32ri:    '1'
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '1'
  - String:          "\n"
  - String:          CMP32ri
  - String:          ': '
  - INST_CMP32ri:    '1'
  - String:          "\n"
  - String:          DEC64r
  - String:          ': '
  - INST_DEC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        prefix
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          AND64ri32
  - String:          ': '
  - INST_AND64ri32:  '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        prefix
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32rm
  - String:          ': '
  - INST_ADD32rm:    '4'
  - String:          "\n"
  - String:          LEA64_32r
  - String:          ': '
  - INST_LEA64_32r:  '4'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '4'
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        prefix
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST64rr
  - String:          ': '
  - INST_TEST64rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        prefix
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        prefix
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          LEA64r
  - String:          ': '
  - INST_LEA64r:     '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        prefix
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32rm
  - String:          ': '
  - INST_ADD32rm:    '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          LEA64_32r
  - String:          ': '
  - INST_LEA64_32r:  '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        prefix
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: loops.c, Line: 6, Column: 0 }
Function:        prefix
Args:
  - NumInstructions: '40'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        calls
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        calls
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '3'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        calls
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        calls
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '3'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        calls
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: loops.c, Line: 7, Column: 0 }
Function:        calls
Args:
  - NumInstructions: '18'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        find
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        find
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        find
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32mi
  - String:          ': '
  - INST_CMP32mi:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        find
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        find
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        find
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: loops.c, Line: 8, Column: 0 }
Function:        find
Args:
  - NumInstructions: '13'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        histogram
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        histogram
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '2'
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '1'
  - String:          "\n"
  - String:          CMP32ri
  - String:          ': '
  - INST_CMP32ri:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        histogram
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        histogram
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        histogram
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          INC32m
  - String:          ': '
  - INST_INC32m:     '4'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '4'
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        histogram
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST64rr
  - String:          ': '
  - INST_TEST64rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        histogram
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD64rr
  - String:          ': '
  - INST_ADD64rr:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        histogram
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC32m
  - String:          ': '
  - INST_INC32m:     '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        histogram
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: loops.c, Line: 9, Column: 0 }
Function:        histogram
Args:
  - NumInstructions: '32'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '5'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '2'
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '1'
  - String:          "\n"
  - String:          CMP32ri
  - String:          ': '
  - INST_CMP32ri:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
  - String:          XORPDrr
  - String:          ': '
  - INST_XORPDrr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          XORPDrr
  - String:          ': '
  - INST_XORPDrr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVSDmr
  - String:          ': '
  - INST_MOVSDmr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVSDrm_alt
  - String:          ': '
  - INST_MOVSDrm_alt: '1'
  - String:          "\n"
  - String:          UCOMISDrr
  - String:          ': '
  - INST_UCOMISDrr:  '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          SQRTSDr
  - String:          ': '
  - INST_SQRTSDr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          XORPDrr
  - String:          ': '
  - INST_XORPDrr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVSDmr
  - String:          ': '
  - INST_MOVSDmr:    '1'
  - String:          "\n"
  - String:          MOVSDrm_alt
  - String:          ': '
  - INST_MOVSDrm_alt: '1'
  - String:          "\n"
  - String:          UCOMISDrr
  - String:          ': '
  - INST_UCOMISDrr:  '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          SQRTSDr
  - String:          ': '
  - INST_SQRTSDr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          XORPDrr
  - String:          ': '
  - INST_XORPDrr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVSDmr
  - String:          ': '
  - INST_MOVSDmr:    '1'
  - String:          "\n"
  - String:          MOVSDrm_alt
  - String:          ': '
  - INST_MOVSDrm_alt: '1'
  - String:          "\n"
  - String:          UCOMISDrr
  - String:          ': '
  - INST_UCOMISDrr:  '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          SQRTSDr
  - String:          ': '
  - INST_SQRTSDr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          XORPDrr
  - String:          ': '
  - INST_XORPDrr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVSDmr
  - String:          ': '
  - INST_MOVSDmr:    '1'
  - String:          "\n"
  - String:          MOVSDrm_alt
  - String:          ': '
  - INST_MOVSDrm_alt: '1'
  - String:          "\n"
  - String:          UCOMISDrr
  - String:          ': '
  - INST_UCOMISDrr:  '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          SQRTSDr
  - String:          ': '
  - INST_SQRTSDr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST64rr
  - String:          ': '
  - INST_TEST64rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          LEA64r
  - String:          ': '
  - INST_LEA64r:     '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
  - String:          XORPDrr
  - String:          ': '
  - INST_XORPDrr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          XORPDrr
  - String:          ': '
  - INST_XORPDrr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVSDmr
  - String:          ': '
  - INST_MOVSDmr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVSDrm_alt
  - String:          ': '
  - INST_MOVSDrm_alt: '1'
  - String:          "\n"
  - String:          UCOMISDrr
  - String:          ': '
  - INST_UCOMISDrr:  '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          SQRTSDr
  - String:          ': '
  - INST_SQRTSDr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '4'
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        roots
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: loops.c, Line: 10, Column: 0 }
Function:        roots
Args:
  - NumInstructions: '77'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        hash
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        hash
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '2'
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '1'
  - String:          "\n"
  - String:          CMP32ri
  - String:          ': '
  - INST_CMP32ri:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        hash
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        hash
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        hash
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '1'
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        hash
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32rm
  - String:          ': '
  - INST_ADD32rm:    '4'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '4'
  - String:          "\n"
  - String:          SHL32ri
  - String:          ': '
  - INST_SHL32ri:    '4'
  - String:          "\n"
  - String:          SUB32rr
  - String:          ': '
  - INST_SUB32rr:    '4'
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        hash
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST64rr
  - String:          ': '
  - INST_TEST64rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        hash
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          LEA64r
  - String:          ': '
  - INST_LEA64r:     '1'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        hash
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32rm
  - String:          ': '
  - INST_ADD32rm:    '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
  - String:          SHL32ri
  - String:          ': '
  - INST_SHL32ri:    '1'
  - String:          "\n"
  - String:          SUB32rr
  - String:          ': '
  - INST_SUB32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        hash
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: loops.c, Line: 11, Column: 0 }
Function:        hash
Args:
  - NumInstructions: '47'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        divide
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        divide
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32ri
  - String:          ': '
  - INST_CMP32ri:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        divide
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        divide
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '2'
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        divide
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CDQ
  - String:          ': '
  - INST_CDQ:        '2'
  - String:          "\n"
  - String:          IDIV32r
  - String:          ': '
  - INST_IDIV32r:    '2'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '2'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '2'
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        divide
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST8ri
  - String:          ': '
  - INST_TEST8ri:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        divide
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CDQ
  - String:          ': '
  - INST_CDQ:        '1'
  - String:          "\n"
  - String:          IDIV32r
  - String:          ': '
  - INST_IDIV32r:    '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        divide
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: loops.c, Line: 12, Column: 0 }
Function:        divide
Args:
  - NumInstructions: '29'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        large
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '23'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '23'
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
  - String:          TAILJMPd64
  - String:          ': '
  - INST_TAILJMPd64: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: loops.c, Line: 15, Column: 0 }
Function:        large
Args:
  - NumInstructions: '49'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: loops.c, Line: 0, Column: 0 }
Function:        caller
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          INC32r
  - String:          ': '
  - INST_INC32r:     '1'
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: loops.c, Line: 16, Column: 0 }
Function:        caller
Args:
  - NumInstructions: '5'
  - String:          ' instructions in function'
...
