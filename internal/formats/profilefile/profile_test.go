package profilefile

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
)

func TestDamagedProfilesAreRefused(t *testing.T) {
	const send, world = "I\t0\t1\t8 bytes\t1 msgs sent\n", "# COLLECTIVES\nD\tMPI_COMM_WORLD\tprocs: 0,1\nO2A\t0\t8 bytes\n"
	const whole = profileHeading + "\n" + send + world
	read := func(texts ...string) (model.Traffic, error) {
		var sources []files.Source
		for _, text := range texts {
			sources = append(sources, files.Source{Name: "p.prof", Text: []byte(text)})
		}
		return Read(sources, files.Header{Op: model.AllReduce})
	}
	traffic, err := read(strings.ReplaceAll(whole, "\n", " \r\n\r\n"))
	want := model.Flow{Step: model.Step{From: 0, To: 1}, Messages: 1, Bytes: 8}
	if err != nil || len(traffic.Flows) != 1 || traffic.Flows[0] != want || traffic.Unrecorded.String() != "1" {
		t.Fatalf("got %+v, %v", traffic, err)
	}
	for cause, texts := range map[string][]string{
		"the top of the file is missing":  {world},
		"cut short":                       {profileHeading + "\n" + send},
		"line 2: \"0\" is not the I or E": {strings.Replace(whole, "I\t", "", 1)},
		"line 2: expected a sender":       {strings.Replace(whole, "1 msgs sent", "", 1)},
		"line 6: a second profile":        {whole + whole},
		"0→2 is not a send":               {strings.Replace(whole, "0\t1", "0\t2", 1)},
		"also the profile of rank 0":      {whole, whole},
		"different runs":                  {whole, strings.Replace(whole, "0,1", "0,1,2", 1)},
	} {
		if _, err := read(texts...); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
