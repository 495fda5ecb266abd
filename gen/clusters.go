package gen

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// A cluster numbers its GPUs host by host, and its hosts rack by rack.
type cluster struct {
	racks, hostsPerRack, gpusPerHost int
}

func (c cluster) hosts() int { return c.racks * c.hostsPerRack }

// Clusters draws casts over hosts by GPUs, or racks by hosts by GPUs, of at most maxMembers members. Their ranks
// go down as hardware does: a host, several hosts in a row, a rack, a rail (the same GPU of every host) or one GPU.
func Clusters(maxMembers int) *rapid.Generator[Cast] {
	tilings := Tilings()
	return rapid.Custom(func(t *rapid.T) Cast {
		c := drawCluster(t, maxMembers)
		tile := c.drawTile(t)
		var down []model.Rank
		for range rapid.SampledFrom([]int{1, 1, 2, 1, 3, 0}).Draw(t, "outages") {
			for _, gpu := range c.drawOutage(t) {
				down = append(down, tile.RankAt(gpu))
			}
		}
		return Cast{Tile: tile, Tiling: Named{tilings.Draw(t, "tiling")}, Order: tiling.BFS, Down: model.Ranks(down...)}
	})
}

func drawCluster(t *rapid.T, maxMembers int) cluster {
	// A small cap takes GPUs from each host first, since outages need several hosts.
	gpus := min(rapid.SampledFrom([]int{8, 8, 4, 8, 2, 6, 16}).Draw(t, "GPUs"), max(maxMembers/4, 1))
	room := maxMembers / gpus
	hosts := min(room, rapid.SampledFrom([]int{8, 16, 6, 12, 4, 5, 9, 18, 32, 7, 24, 2, 64, 128}).Draw(t, "hosts"))
	perRack := min(hosts, rapid.SampledFrom([]int{4, hosts, 2, hosts, 8, 3}).Draw(t, "hosts in a rack"))
	return cluster{racks: hosts / perRack, hostsPerRack: perRack, gpusPerHost: gpus}
}

// drawTile views the cluster as a job might: with or without its racks, flat, or as a part of a larger one.
func (c cluster) drawTile(t *rapid.T) model.Tile {
	byHost := []int{c.hosts(), c.gpusPerHost}
	switch rapid.SampledFrom([]string{"hosts", "racks", "hosts", "later hosts", "flat", "half of each host"}).Draw(t, "view") {
	case "racks":
		return must(model.RowMajor(c.racks, c.hostsPerRack, c.gpusPerHost))
	case "later hosts":
		first := rapid.IntRange(1, 64).Draw(t, "first host")
		return must(model.NewTile(model.Rank(first*c.gpusPerHost), byHost, []int{c.gpusPerHost, 1}))
	case "flat":
		return must(model.RowMajor(c.hosts() * c.gpusPerHost))
	case "half of each host":
		return must(model.NewTile(0, byHost, []int{2 * c.gpusPerHost, 1}))
	}
	return must(model.RowMajor(byHost...))
}

// drawOutage returns the GPUs that one fault takes down.
func (c cluster) drawOutage(t *rapid.T) []model.Index {
	host := rapid.IntRange(0, c.hosts()-1).Draw(t, "host")
	gpu := rapid.IntRange(0, c.gpusPerHost-1).Draw(t, "GPU")
	switch rapid.SampledFrom([]string{"row", "rack", "rail", "row", "host", "GPU"}).Draw(t, "outage") {
	case "row":
		length := min(c.hosts(), rapid.SampledFrom([]int{3, 4, 2, 5, 8, 6, 9, 17, max(c.hosts()-1, 1)}).Draw(t, "hosts in a row"))
		return c.gpusOf(min(host, c.hosts()-length), length)
	case "rack":
		return c.gpusOf(host-host%c.hostsPerRack, c.hostsPerRack)
	case "rail":
		return slices.DeleteFunc(c.gpusOf(0, c.hosts()), func(i model.Index) bool { return int(i)%c.gpusPerHost != gpu })
	case "host":
		return c.gpusOf(host, 1)
	}
	return c.gpusOf(host, 1)[gpu : gpu+1]
}

func (c cluster) gpusOf(firstHost, hosts int) []model.Index {
	gpus := make([]model.Index, hosts*c.gpusPerHost)
	for i := range gpus {
		gpus[i] = model.Index(firstHost*c.gpusPerHost + i)
	}
	return gpus
}

// outages takes the last dimension for the GPUs of a host. It returns the most hosts in a row that are down, and
// whether a rail is. A cast with no live member has neither.
func (c Cast) outages() (hostsInARow int, rail bool) {
	sizes := c.Tile.Sizes()
	if len(sizes) < 2 || c.Down.Len() == 0 || c.Down.Len() == c.Tile.Len() {
		return 0, false
	}
	gpus := sizes[len(sizes)-1]
	if gpus == 1 || gpus == c.Tile.Len() {
		return 0, false
	}
	railLives := make([]bool, gpus)
	row := 0
	for host := range slices.Chunk(slices.Collect(c.Tile.All()), gpus) {
		row++
		for gpu, rank := range host {
			if !c.Down.Contains(rank) {
				railLives[gpu] = true
				row = 0
			}
		}
		hostsInARow = max(hostsInARow, row)
	}
	return hostsInARow, slices.Contains(railLives, false)
}
