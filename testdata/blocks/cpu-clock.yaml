---
header:
  profile-version: 1
  binary-name:     app
  binary-build-id: b022925f1546a06b085206934e29c7b48b48841f
  profile-flags:   [ sample ]
  profile-origin:  branch profile reader
  profile-events:  cpu-clock
  dfs-order:       false
  hash-func:       xxh3
functions:
  - name:            _start
    fid:             1
    hash:            0x59C9B49D6CEDF039
    exec:            11000
    nblocks:         1
    blocks:
      - bid:             0
        insns:           12
        hash:            0xFD98FF400000
        events:          11000
  - name:            'deregister_tm_clones/1'
    fid:             3
    hash:            0x520C8CC969D4685C
    exec:            3000
    nblocks:         6
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9A00376DDC360000
        events:          3000
      - bid:             4
        insns:           1
        hash:            0x2E16F5F3AF0020
        events:          1000
  - name:            'register_tm_clones/1'
    fid:             4
    hash:            0x6ABCAC20F9CDC59F
    exec:            8000
    nblocks:         5
    blocks:
      - bid:             0
        insns:           8
        hash:            0x9A004D71CB310000
        events:          8000
      - bid:             3
        insns:           1
        hash:            0x7816F5F3AF0030
        events:          1000
  - name:            '__do_global_dtors_aux/1'
    fid:             5
    hash:            0x883D710FDBE9A7B
    exec:            3000
    nblocks:         5
    blocks:
      - bid:             0
        insns:           3
        hash:            0xBC0091C6B7B80000
        events:          3000
      - bid:             1
        insns:           6
        hash:            0x827ECE0C32000D
        events:          6000
  - name:            'frame_dummy/1'
    fid:             6
    hash:            0x3F7C64B65D98FCB2
    exec:            2000
    nblocks:         2
    blocks:
      - bid:             0
        insns:           2
        hash:            0x10789E320000
        events:          2000
  - name:            main
    fid:             7
    hash:            0xD1FA9E16D0958D66
    exec:            11000
    nblocks:         8
    blocks:
      - bid:             0
        insns:           11
        hash:            0xDB00D2121FBF0000
        events:          11000
      - bid:             1
        insns:           3
        hash:            0x37EC0F55220F0028
        events:          3000
      - bid:             2
        insns:           6
        hash:            0xE9C2156110720030
        events:          360000
      - bid:             3
        insns:           6
        hash:            0xE5B9A3F3D9F30044
        events:          360000
      - bid:             4
        insns:           5
        hash:            0xF53764C38CBD0058
        events:          50000
      - bid:             5
        insns:           4
        hash:            0xE5F5900E60440069
        events:          4000
      - bid:             7
        insns:           4
        hash:            0x998B8EE72D0078
        events:          4000
  - name:            '_ZL4stepl.__uniq.301758009724225694656491394330553626889/1'
    fid:             8
    hash:            0x251B2706ACDAD2C7
    exec:            180000
    nblocks:         6
    blocks:
      - bid:             0
        insns:           3
        hash:            0x100F91F79350000
        events:          180000
      - bid:             1
        insns:           5
        hash:            0x838A0B3E5E5F0009
        events:          280000
      - bid:             2
        insns:           2
        hash:            0xAD05B43DFD370026
        events:          74000
      - bid:             3
        insns:           4
        hash:            0xAD056CFD3BD3002B
        events:          76000
      - bid:             4
        insns:           1
        hash:            0x8B943E7DE7310038
        events:          56000
      - bid:             5
        insns:           1
        hash:            0x8816F5F3AF003B
        events:          60000
  - name:            first
    fid:             9
    hash:            0x788E8A87FD6174E
    exec:            553000
    nblocks:         4
    blocks:
      - bid:             0
        insns:           3
        hash:            0x978C216469DD0000
        events:          495000
      - bid:             1
        insns:           2
        hash:            0x8C1EC927A1000D
        events:          120000
      - bid:             2
        insns:           2
        hash:            0x1F0926AB0011
        events:          38000
      - bid:             3
        insns:           2
        hash:            0x88D426AB0016
        events:          20000
  - name:            '_init/1'
    fid:             10
    hash:            0xA4597C63995DE6B7
    exec:            4000
    nblocks:         3
    blocks:
      - bid:             0
        insns:           4
        hash:            0xFB00BC4B49530000
        events:          4000
      - bid:             2
        insns:           2
        hash:            0x27E309B7820012
        events:          2000
  - name:            '_fini/1'
    fid:             11
    hash:            0x102897F13B3D1D18
    exec:            3000
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9E4A4B800000
        events:          3000
...
