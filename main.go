// Hotlens shows what a profile knows on the source line it is about, in an editor or a terminal.
package main

import (
	"os"

	"github.com/hotlens/hotlens/internal/cli"
)

func main() { os.Exit(cli.Main()) }
