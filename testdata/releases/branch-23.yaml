---
header:
  profile-version: 1
  binary-name:     app
  binary-build-id: 4315af8b0c31a4b3b94bca307a6e669c8f0e3dd1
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
    extern:          1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           12
        hash:            0x99BDFF400000
        exec:            1
        calls:           [ { off: 0x1B, fid: 0, cnt: 1 } ]
  - name:            'deregister_tm_clones/1'
    fid:             3
    hash:            0x80AE060F1080F5E3
    exec:            1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9A00F609DC360000
        exec:            1
        succ:            [ { bid: 4, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             4
        insns:           1
        hash:            0x2E16F5F3AF0020
  - name:            'register_tm_clones/1'
    fid:             4
    hash:            0x75F7B351D5F813CC
    exec:            1
    nblocks:         5
    blocks:
      - bid:             0
        insns:           8
        hash:            0x9A00E785CB310000
        exec:            1
        succ:            [ { bid: 3, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             3
        insns:           1
        hash:            0x7816F5F3AF0030
  - name:            '__do_global_dtors_aux/1'
    fid:             5
    hash:            0x883D710FDBE9A7B
    exec:            1
    extern:          1
    nblocks:         5
    blocks:
      - bid:             0
        insns:           3
        hash:            0xBC00DA5EB7B80000
        exec:            1
        succ:            [ { bid: 3, cnt: 0 }, { bid: 1, cnt: 1 } ]
      - bid:             1
        insns:           6
        hash:            0x821C670C32000D
        calls:           [ { off: 0x4, fid: 3, cnt: 1 } ]
  - name:            'frame_dummy/1'
    fid:             6
    hash:            0x3F7C64B65D98FCB2
    exec:            1
    extern:          1
    nblocks:         2
    blocks:
      - bid:             0
        insns:           2
        hash:            0x10789E320000
        exec:            1
        calls:           [ { off: 0x4, fid: 4, cnt: 1 } ]
  - name:            other
    fid:             7
    hash:            0x33CA1F00910EF209
    exec:            60
    nblocks:         1
    blocks:
      - bid:             0
        insns:           10
        hash:            0x847B95800000
        exec:            60
        calls:           [ { off: 0x4, fid: 8, cnt: 60 }, { off: 0xD, fid: 8, cnt: 60 } ]
  - name:            'step/1'
    fid:             8
    hash:            0x8350C57129B36C29
    exec:            120
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0x5738978B0000
        exec:            120
  - name:            untrained
    fid:             9
    hash:            0xA1B16C1534F0B9C0
    exec:            20
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9AE51A2C0000
        exec:            20
  - name:            main
    fid:             10
    hash:            0x246FE63C178C9ECA
    exec:            1
    extern:          1
    nblocks:         7
    blocks:
      - bid:             0
        insns:           10
        hash:            0xF200583249650000
        exec:            1
        calls:           [ { off: 0x12, fid: 15, cnt: 1 } ]
        succ:            [ { bid: 6, cnt: 0 }, { bid: 1, cnt: 1 } ]
      - bid:             1
        insns:           2
        hash:            0xD75AE2507CDE001C
        succ:            [ { bid: 4, cnt: 1 } ]
      - bid:             3
        insns:           7
        hash:            0xBD07ED6B10690030
        calls:           [ { off: 0xA, fid: 16, cnt: 60 } ]
        succ:            [ { bid: 6, cnt: 1 }, { bid: 4, cnt: 59 } ]
      - bid:             4
        insns:           8
        hash:            0x7F88274333B3004C
        calls:           [ { off: 0x3, fid: 11, cnt: 60 }, { off: 0xB, fid: 7, cnt: 60 }, { off: 0x13, fid: 12, cnt: 60 } ]
        succ:            [ { bid: 3, cnt: 40 }, { bid: 5, cnt: 20 } ]
      - bid:             5
        insns:           3
        hash:            0x2BD7CBE3F2CA006A
        calls:           [ { off: 0x3, fid: 9, cnt: 20 } ]
        succ:            [ { bid: 3, cnt: 20 } ]
      - bid:             6
        insns:           5
        hash:            0xA3BC4ED92D0074
  - name:            'step/2'
    fid:             11
    hash:            0xA5518182DA5FA5E6
    exec:            60
    nblocks:         3
    blocks:
      - bid:             0
        insns:           2
        hash:            0xF400D7F7375F0000
        exec:            60
        succ:            [ { bid: 2, cnt: 50 }, { bid: 1, cnt: 10 } ]
      - bid:             1
        insns:           14
        hash:            0xD553D84A57CA0006
        succ:            [ { bid: 2, cnt: 10 } ]
      - bid:             2
        insns:           2
        hash:            0xECEFC5B7820047
  - name:            'hash/2'
    fid:             12
    hash:            0xB66F49B6171F04E2
    exec:            60
    nblocks:         1
    blocks:
      - bid:             0
        insns:           5
        hash:            0x6175FE870000
        exec:            60
  - name:            '_init/1'
    fid:             13
    hash:            0xA4597C63995DE6B7
    exec:            1
    extern:          1
    nblocks:         3
    blocks:
      - bid:             0
        insns:           4
        hash:            0xFB00855149530000
        exec:            1
        succ:            [ { bid: 2, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             2
        insns:           2
        hash:            0x27E309B7820012
  - name:            '_fini/1'
    fid:             14
    hash:            0x102897F13B3D1D18
    exec:            1
    extern:          1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9E4A4B800000
        exec:            1
  - name:            __BOLT_PSEUDO_.plt
    fid:             17
    hash:            0x0
    exec:            2
    nblocks:         0
  - name:            'strtol@PLT'
    fid:             15
    hash:            0x0
    exec:            1
    nblocks:         0
  - name:            'strlen@PLT'
    fid:             16
    hash:            0x0
    exec:            60
    nblocks:         0
...
