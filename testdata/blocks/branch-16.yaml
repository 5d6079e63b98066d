---
header:
  profile-version: 1
  binary-name:     app
  binary-build-id: b022925f1546a06b085206934e29c7b48b48841f
  profile-flags:   [ lbr ]
  profile-origin:  perf data aggregator
  profile-events:  ''
functions:
  - name:            _start
    fid:             1
    hash:            0xC715182CDB9A461D
    exec:            1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           12
        exec:            1
        calls:           [ { off: 0x1B, fid: 0, cnt: 1 } ]
  - name:            'deregister_tm_clones/1(*2)'
    fid:             3
    hash:            0x4D40DF9C08E8AF1B
    exec:            1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           3
        exec:            1
        succ:            [ { bid: 3, cnt: 1 }, { bid: 1, cnt: 0 } ]
  - name:            'register_tm_clones/1(*2)'
    fid:             4
    hash:            0x3AB00A561AB1022B
    exec:            1
    nblocks:         5
    blocks:
      - bid:             0
        insns:           8
        exec:            1
        succ:            [ { bid: 3, cnt: 1 }, { bid: 1, cnt: 0 } ]
  - name:            '__do_global_dtors_aux/1(*2)'
    fid:             5
    hash:            0xC2E7943F85DDCE5B
    exec:            1
    nblocks:         5
    blocks:
      - bid:             0
        insns:           3
        exec:            1
        succ:            [ { bid: 1, cnt: 0 }, { bid: 2, cnt: 1 } ]
      - bid:             2
        insns:           6
        calls:           [ { off: 0x4, fid: 3, cnt: 1 } ]
  - name:            'frame_dummy/1(*2)'
    fid:             6
    hash:            0x32E4B33873B279D2
    exec:            1
    nblocks:         2
    blocks:
      - bid:             0
        insns:           2
        exec:            1
        calls:           [ { off: 0x4, fid: 4, cnt: 1 } ]
  - name:            main
    fid:             7
    hash:            0xC89C8D0C2D275D2B
    exec:            1
    nblocks:         8
    blocks:
      - bid:             0
        insns:           11
        exec:            1
        calls:           [ { off: 0x1E, fid: 12, cnt: 1 } ]
        succ:            [ { bid: 1, cnt: 0 }, { bid: 3, cnt: 1 } ]
      - bid:             3
        insns:           3
        succ:            [ { bid: 4, cnt: 1 } ]
      - bid:             4
        insns:           6
        calls:           [ { off: 0x3, fid: 8, cnt: 60 } ]
        succ:            [ { bid: 6, cnt: 50 }, { bid: 5, cnt: 10 } ]
      - bid:             5
        insns:           5
        calls:           [ { off: 0xA, fid: 9, cnt: 10 } ]
        succ:            [ { bid: 6, cnt: 10 } ]
      - bid:             6
        insns:           6
        calls:           [ { off: 0x3, fid: 9, cnt: 60 } ]
        succ:            [ { bid: 7, cnt: 1 }, { bid: 4, cnt: 59 } ]
      - bid:             7
        insns:           4
        succ:            [ { bid: 2, cnt: 1 } ]
  - name:            '_ZL4stepl.__uniq.301758009724225694656491394330553626889/1(*2)'
    fid:             8
    hash:            0x4B2F059F7AB844F6
    exec:            60
    nblocks:         6
    blocks:
      - bid:             0
        insns:           3
        exec:            60
        succ:            [ { bid: 4, cnt: 4 }, { bid: 1, cnt: 56 } ]
      - bid:             1
        insns:           5
        succ:            [ { bid: 5, cnt: 19 }, { bid: 2, cnt: 37 } ]
      - bid:             2
        insns:           2
        succ:            [ { bid: 3, cnt: 37 } ]
      - bid:             3
        insns:           1
        succ:            [ { bid: 4, cnt: 56 } ]
      - bid:             5
        insns:           4
        calls:           [ { off: 0x4, fid: 9, cnt: 19 } ]
        succ:            [ { bid: 3, cnt: 19 } ]
  - name:            first
    fid:             9
    hash:            0x5473E5FE45BC0206
    exec:            60
    nblocks:         4
    blocks:
      - bid:             0
        insns:           3
        exec:            60
        succ:            [ { bid: 0, cnt: 105 }, { bid: 1, cnt: 60 } ]
      - bid:             2
        insns:           2
        exec:            19
      - bid:             3
        insns:           2
        exec:            10
  - name:            '_init/1(*3)'
    fid:             10
    hash:            0xE91A230EC7A6C56D
    exec:            1
    nblocks:         3
    blocks:
      - bid:             0
        insns:           4
        exec:            1
        succ:            [ { bid: 2, cnt: 1 }, { bid: 1, cnt: 0 } ]
  - name:            '_fini/1(*3)'
    fid:             11
    hash:            0x4E634DDE066F2EF8
    exec:            1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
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
