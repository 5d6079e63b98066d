---
header:
  profile-version: 1
  binary-name:     app
  binary-build-id: b022925f1546a06b085206934e29c7b48b48841f
  profile-flags:   [ lbr ]
  profile-origin:  perf data aggregator
  profile-events:  ''
  dfs-order:       true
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
        hash:            0xFD98FF400000
        exec:            1
        calls:           [ { off: 0x1B, fid: 0, cnt: 1 } ]
  - name:            'deregister_tm_clones/1'
    fid:             3
    hash:            0x47D54133B5F62D3F
    exec:            1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9A00376DDC360000
        exec:            1
        succ:            [ { bid: 3, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             3
        insns:           1
        hash:            0x2E16F5F3AF0020
  - name:            'register_tm_clones/1'
    fid:             4
    hash:            0x1391FE02B76E7E7A
    exec:            1
    nblocks:         5
    blocks:
      - bid:             0
        insns:           8
        hash:            0x9A004D71CB310000
        exec:            1
        succ:            [ { bid: 3, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             3
        insns:           1
        hash:            0x7816F5F3AF0030
  - name:            '__do_global_dtors_aux/1'
    fid:             5
    hash:            0xF83FBF5E0D908964
    exec:            1
    nblocks:         5
    blocks:
      - bid:             0
        insns:           3
        hash:            0xBC0091C6B7B80000
        exec:            1
        succ:            [ { bid: 1, cnt: 0 }, { bid: 2, cnt: 1 } ]
      - bid:             2
        insns:           6
        hash:            0x827ECE0C32000D
        calls:           [ { off: 0x4, fid: 3, cnt: 1 } ]
  - name:            'frame_dummy/1'
    fid:             6
    hash:            0x9327CC8F6C1C1078
    exec:            1
    nblocks:         2
    blocks:
      - bid:             0
        insns:           2
        hash:            0x10789E320000
        exec:            1
        calls:           [ { off: 0x4, fid: 4, cnt: 1 } ]
  - name:            main
    fid:             7
    hash:            0x115AA19017ADC811
    exec:            1
    nblocks:         8
    blocks:
      - bid:             0
        insns:           11
        hash:            0xDB00D2121FBF0000
        exec:            1
        calls:           [ { off: 0x1E, fid: 12, cnt: 1 } ]
        succ:            [ { bid: 1, cnt: 0 }, { bid: 3, cnt: 1 } ]
      - bid:             2
        insns:           4
        hash:            0x998B8EE72D0078
      - bid:             3
        insns:           3
        hash:            0x37EC0F55220F0028
        succ:            [ { bid: 4, cnt: 1 } ]
      - bid:             4
        insns:           6
        hash:            0xE5B9A3F3D9F30044
        calls:           [ { off: 0x3, fid: 8, cnt: 60 } ]
        succ:            [ { bid: 6, cnt: 50 }, { bid: 5, cnt: 10 } ]
      - bid:             5
        insns:           5
        hash:            0xF53764C38CBD0058
        calls:           [ { off: 0xA, fid: 9, cnt: 10 } ]
        succ:            [ { bid: 6, cnt: 10 } ]
      - bid:             6
        insns:           6
        hash:            0xE9C2156110720030
        calls:           [ { off: 0x3, fid: 9, cnt: 60 } ]
        succ:            [ { bid: 7, cnt: 1 }, { bid: 4, cnt: 59 } ]
      - bid:             7
        insns:           4
        hash:            0xE5F5900E60440069
        succ:            [ { bid: 2, cnt: 1 } ]
  - name:            '_ZL4stepl.__uniq.301758009724225694656491394330553626889/1'
    fid:             8
    hash:            0x690F1F5C3D490422
    exec:            60
    nblocks:         6
    blocks:
      - bid:             0
        insns:           3
        hash:            0x100F91F79350000
        exec:            60
        succ:            [ { bid: 4, cnt: 4 }, { bid: 1, cnt: 56 } ]
      - bid:             1
        insns:           5
        hash:            0x838A0B3E5E5F0009
        succ:            [ { bid: 5, cnt: 19 }, { bid: 2, cnt: 37 } ]
      - bid:             2
        insns:           2
        hash:            0xAD05B43DFD370026
        succ:            [ { bid: 3, cnt: 37 } ]
      - bid:             3
        insns:           1
        hash:            0x8B943E7DE7310038
        succ:            [ { bid: 4, cnt: 56 } ]
      - bid:             4
        insns:           1
        hash:            0x8816F5F3AF003B
      - bid:             5
        insns:           4
        hash:            0xAD056CFD3BD3002B
        calls:           [ { off: 0x4, fid: 9, disc: 1, cnt: 19 } ]
        succ:            [ { bid: 3, cnt: 19 } ]
  - name:            first
    fid:             9
    hash:            0x788E8A87FD6174E
    exec:            165
    nblocks:         4
    blocks:
      - bid:             0
        insns:           3
        hash:            0x978C216469DD0000
        exec:            165
        succ:            [ { bid: 0, cnt: 0 }, { bid: 1, cnt: 60 } ]
      - bid:             1
        insns:           2
        hash:            0x8C1EC927A1000D
      - bid:             2
        insns:           2
        hash:            0x1F0926AB0011
        exec:            19
      - bid:             3
        insns:           2
        hash:            0x88D426AB0016
        exec:            10
  - name:            '_init/1'
    fid:             10
    hash:            0xA4597C63995DE6B7
    exec:            1
    nblocks:         3
    blocks:
      - bid:             0
        insns:           4
        hash:            0xFB00BC4B49530000
        exec:            1
        succ:            [ { bid: 2, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             2
        insns:           2
        hash:            0x27E309B7820012
  - name:            '_fini/1'
    fid:             11
    hash:            0x102897F13B3D1D18
    exec:            1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9E4A4B800000
        exec:            1
  - name:            __BOLT_PSEUDO_.plt
    fid:             13
    hash:            0x0
    exec:            1
    nblocks:         0
  - name:            'strtol@PLT'
    fid:             12
    hash:            0x0
    exec:            1
    nblocks:         0
...
