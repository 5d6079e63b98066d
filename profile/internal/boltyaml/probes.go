package boltyaml

import "math/bits"

// A numeral is a number and where it is.
type numeral struct {
	Span
	value uint64
}

func (d *decoder) numeral(bits int) numeral {
	n := numeral{Span: d.open()}
	n.value = d.number(bits)
	d.close(&n.Span)
	return n
}

func (d *decoder) numerals(list []numeral, bits int) []numeral {
	for range d.sequence {
		list = append(list, d.numeral(bits))
	}
	return list
}

// probes reads one item of a block's probes. The first that it returns spans all of it.
func (d *decoder) probes() []Probe {
	whole := Probe{Span: d.open(), Index: 1}
	var indexes, nodes []numeral
	var id uint32
	for key := range d.mapping {
		switch key {
		case "guid":
			whole.GUID = d.count()
		case "id":
			id = d.index()
		case "blk", "call", "icall":
			indexes = d.numerals(indexes, 32)
		case "blx": // a mask of probes, in the versions between 19 and 22
			mask := d.numeral(64)
			indexes = append(indexes, numeral{mask.Span, uint64(bits.TrailingZeros64(mask.value) + 1)})
		case "ids":
			nodes = d.numerals(nodes, 32)
		default:
			d.skip()
		}
	}
	d.close(&whole.Span)
	if whole.GUID != 0 { // in BOLT 19 id is the probe; later it is the node
		whole.Index = id
		return []Probe{whole}
	}
	whole.node = id
	if len(nodes) > 0 {
		whole.node = uint32(nodes[0].value)
	}
	if len(indexes) > 0 {
		whole.Index = uint32(indexes[0].value)
	}
	probes := []Probe{whole}
	for _, index := range indexes {
		probes = append(probes, Probe{Span: index.Span, Index: uint32(index.value), node: whole.node})
	}
	for _, node := range nodes {
		probes = append(probes, Probe{Span: node.Span, Index: whole.Index, node: uint32(node.value)})
	}
	return probes
}

func (d *decoder) inlineTree() (nodes []Node) {
	var n Node // one without a "g" has that of the one before
	for range d.sequence {
		n.Span = d.open()
		for key := range d.mapping {
			if key == "g" {
				n.descriptor = d.index()
			} else {
				d.skip()
			}
		}
		d.close(&n.Span)
		nodes = append(nodes, n)
	}
	return nodes
}

func (d *decoder) descriptors() {
	start := d.open()
	var guids, choices, checksums []numeral
	for key := range d.mapping {
		switch key {
		case "gs":
			guids = d.numerals(guids, 64)
		case "gh":
			choices = d.numerals(choices, 32)
		case "hs":
			checksums = d.numerals(checksums, 64)
		default:
			d.skip()
		}
	}
	for i, guid := range guids {
		known := i < len(choices) && choices[i].value < uint64(len(checksums))
		d.require(known, start, "table of descriptors", "checksum for one of its GUIDs")
		if !known {
			return
		}
		d.Descriptors = append(d.Descriptors, Descriptor{guid.Span, guid.value, checksums[choices[i].value].value})
	}
}

// nameProbes gives nodes and probes their GUIDs, which come last in the file.
func (d *decoder) nameProbes() {
	for _, f := range d.Functions {
		for i, node := range f.Inlined {
			if uint64(node.descriptor) < uint64(len(d.Descriptors)) {
				f.Inlined[i].GUID = d.Descriptors[node.descriptor].GUID
			}
		}
		for _, b := range f.Blocks {
			for i, probe := range b.Probes {
				if probe.GUID == 0 && uint64(probe.node) < uint64(len(f.Inlined)) {
					b.Probes[i].GUID = f.Inlined[probe.node].GUID
				}
			}
		}
	}
}
