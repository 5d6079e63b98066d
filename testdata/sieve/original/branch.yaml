---
header:
  profile-version: 1
  binary-name:     app
  binary-build-id: 4174d445890e535ba37982e034450557edf4b252
  profile-flags:   [ lbr ]
  profile-origin:  perf data aggregator
  profile-events:  ''
  dfs-order:       false
  hash-func:       xxh3
functions:
  - name:            _start
    fid:             1
    hash:            0x59C9B49D6CEDF039
    exec:            1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           12
        hash:            0xE96DFF400000
        exec:            1
        calls:           [ { off: 0x1B, fid: 0, cnt: 1 } ]
  - name:            'deregister_tm_clones/1'
    fid:             2
    hash:            0xFB3EA3E1E1F246AD
    exec:            1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           4
        hash:            0xB50002595B920000
        exec:            1
        succ:            [ { bid: 4, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             4
        insns:           1
        hash:            0xFB16F5F3AF0028
  - name:            'register_tm_clones/1'
    fid:             3
    hash:            0x7C86588DB3B12D59
    exec:            1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           9
        hash:            0xB500CE14BD4B0000
        exec:            1
        succ:            [ { bid: 4, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             4
        insns:           1
        hash:            0x9716F5F3AF0038
  - name:            '__do_global_dtors_aux/1'
    fid:             4
    hash:            0x76AE349C9F8265AC
    exec:            1
    nblocks:         7
    blocks:
      - bid:             0
        insns:           3
        hash:            0x910000DCB7B80000
        exec:            1
        succ:            [ { bid: 5, cnt: 0 }, { bid: 1, cnt: 1 } ]
      - bid:             1
        insns:           4
        hash:            0xBE82ED5F3A19000D
        succ:            [ { bid: 3, cnt: 0 }, { bid: 2, cnt: 1 } ]
      - bid:             2
        insns:           2
        hash:            0xFA5C0C39F2CA001B
        calls:           [ { off: 0x7, fid: 14, cnt: 1 } ]
        succ:            [ { bid: 3, cnt: 0 } ]
      - bid:             3
        insns:           4
        hash:            0x207DE734690027
        calls:           [ { off: 0x0, fid: 2, cnt: 1 } ]
  - name:            'frame_dummy/1'
    fid:             5
    hash:            0x1E6F033946760F9E
    exec:            1
    nblocks:         2
    blocks:
      - bid:             0
        insns:           2
        hash:            0x10789E320000
        exec:            1
        calls:           [ { off: 0x4, fid: 3, cnt: 1 } ]
  - name:            main
    fid:             6
    hash:            0xB3CC9F055EA7FEF0
    exec:            1
    nblocks:         12
    blocks:
      - bid:             0
        insns:           5
        hash:            0x6C0071C396550000
        exec:            1
        succ:            [ { bid: 11, cnt: 0 }, { bid: 1, cnt: 1 } ]
      - bid:             1
        insns:           8
        hash:            0x19D24ABF0F06000D
        calls:           [ { off: 0xD, fid: 15, cnt: 1 } ]
        succ:            [ { bid: 11, cnt: 0 }, { bid: 2, cnt: 1 } ]
      - bid:             2
        insns:           4
        hash:            0xB1CABD600BC5002F
        calls:           [ { off: 0x3, fid: 9, cnt: 1 } ]
        succ:            [ { bid: 10, cnt: 0 }, { bid: 3, cnt: 1 } ]
      - bid:             3
        insns:           4
        hash:            0x70E49102D80C003C
        succ:            [ { bid: 4, cnt: 1 } ]
      - bid:             4
        insns:           11
        hash:            0xC863DC70E62D0050
        succ:            [ { bid: 4, cnt: 3 }, { bid: 5, cnt: 1 } ]
      - bid:             5
        insns:           2
        hash:            0xE470115D5237006D
        succ:            [ { bid: 8, cnt: 1 } ]
      - bid:             7
        insns:           3
        hash:            0x1A0A5636EF4A0080
        succ:            [ { bid: 10, cnt: 1 }, { bid: 8, cnt: 999 } ]
      - bid:             8
        insns:           4
        hash:            0xF6E8C7650BC50087
        calls:           [ { off: 0x2, fid: 11, cnt: 1000 } ]
        succ:            [ { bid: 7, cnt: 832 }, { bid: 9, cnt: 168 } ]
      - bid:             9
        insns:           5
        hash:            0xA9E4DA48FFC80092
        calls:           [ { off: 0x4, fid: 7, cnt: 168 } ]
        succ:            [ { bid: 7, cnt: 168 } ]
      - bid:             10
        insns:           9
        hash:            0x5B9C3B52C7009F
        calls:           [ { off: 0xB, fid: 16, cnt: 1 } ]
  - name:            'step/1'
    fid:             7
    hash:            0x510C13AA8277EC4E
    exec:            168
    nblocks:         8
    blocks:
      - bid:             0
        insns:           7
        hash:            0xC600DEA197050000
        exec:            168
        succ:            [ { bid: 3, cnt: 95 }, { bid: 1, cnt: 73 } ]
      - bid:             1
        insns:           4
        hash:            0xBB3F55A67E240011
        calls:           [ { off: 0x4, fid: 11, cnt: 73 } ]
        succ:            [ { bid: 4, cnt: 62 }, { bid: 2, cnt: 11 } ]
      - bid:             2
        insns:           5
        hash:            0x72ABBD4E271E001E
        calls:           [ { off: 0xC, fid: 16, cnt: 11 } ]
        succ:            [ { bid: 4, cnt: 11 } ]
      - bid:             3
        insns:           2
        hash:            0xF63F47EBEA2D0031
        succ:            [ { bid: 7, cnt: 0 }, { bid: 4, cnt: 95 } ]
      - bid:             4
        insns:           3
        hash:            0x70720A43D80C0036
        succ:            [ { bid: 5, cnt: 168 } ]
      - bid:             5
        insns:           11
        hash:            0x6B63E495E62D0040
        succ:            [ { bid: 5, cnt: 307 }, { bid: 6, cnt: 168 } ]
      - bid:             6
        insns:           8
        hash:            0xA52DD441BC0061
  - name:            sieve
    fid:             9
    hash:            0xB90735A418478047
    exec:            1
    nblocks:         8
    blocks:
      - bid:             0
        insns:           2
        hash:            0xB800C6B68B7E0000
        exec:            1
        succ:            [ { bid: 7, cnt: 0 }, { bid: 1, cnt: 1 } ]
      - bid:             1
        insns:           7
        hash:            0x4997E685C4300005
        succ:            [ { bid: 4, cnt: 1 } ]
      - bid:             3
        insns:           5
        hash:            0xD0F9F921F0480020
        succ:            [ { bid: 6, cnt: 1 }, { bid: 4, cnt: 29 } ]
      - bid:             4
        insns:           3
        hash:            0x6A971A0380E1002B
        succ:            [ { bid: 3, cnt: 19 }, { bid: 5, cnt: 11 } ]
      - bid:             5
        insns:           4
        hash:            0x57493D75FFC80034
        calls:           [ { off: 0x4, fid: 10, cnt: 11 } ]
        succ:            [ { bid: 3, cnt: 11 } ]
      - bid:             6
        insns:           3
        hash:            0x8B578305C339003F
        succ:            [ { bid: 7, cnt: 1 } ]
      - bid:             7
        insns:           1
        hash:            0xB516F5F3AF0043
  - name:            'step/2'
    fid:             10
    hash:            0xA546478814E27F59
    exec:            11
    nblocks:         4
    blocks:
      - bid:             0
        insns:           4
        hash:            0xCA004326E9320000
        exec:            11
        succ:            [ { bid: 3, cnt: 0 }, { bid: 1, cnt: 11 } ]
      - bid:             1
        insns:           1
        hash:            0xC4526FDD1B500009
        succ:            [ { bid: 2, cnt: 11 } ]
      - bid:             2
        insns:           5
        hash:            0x70918C35EE4A0010
        succ:            [ { bid: 2, cnt: 1398 }, { bid: 3, cnt: 11 } ]
      - bid:             3
        insns:           1
        hash:            0x9C16F5F3AF001C
  - name:            is_prime
    fid:             11
    hash:            0x1F440976F9037CBA
    exec:            1073
    nblocks:         3
    blocks:
      - bid:             0
        insns:           3
        hash:            0xE100F5240E030000
        exec:            1073
        succ:            [ { bid: 2, cnt: 2 }, { bid: 1, cnt: 1071 } ]
      - bid:             1
        insns:           5
        hash:            0x8B39291370350007
        succ:            [ { bid: 2, cnt: 1071 } ]
      - bid:             2
        insns:           1
        hash:            0xFA16F5F3AF0019
  - name:            '_init/1'
    fid:             12
    hash:            0xA4597C63995DE6B7
    exec:            1
    nblocks:         3
    blocks:
      - bid:             0
        insns:           4
        hash:            0xFB00046F49530000
        exec:            1
        succ:            [ { bid: 2, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             2
        insns:           2
        hash:            0x27E309B7820012
  - name:            '_fini/1'
    fid:             13
    hash:            0x102897F13B3D1D18
    exec:            1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9E4A4B800000
        exec:            1
  - name:            __BOLT_PSEUDO_.plt
    fid:             19
    hash:            0x0
    exec:            3
    nblocks:         0
  - name:            '__cxa_finalize@PLT'
    fid:             14
    hash:            0x0
    exec:            1
    nblocks:         0
  - name:            'strtoul@PLT'
    fid:             15
    hash:            0x0
    exec:            1
    nblocks:         0
  - name:            'printf@PLT'
    fid:             16
    hash:            0x0
    exec:            12
    nblocks:         0
...
