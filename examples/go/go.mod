module example.com/heap

go 1.26.0

require github.com/tilecheck/tilecheck v0.0.0

require (
	github.com/anishathalye/porcupine v1.3.1 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	pgregory.net/rapid v1.3.0 // indirect
)

// Leave this line out of your own module.
replace github.com/tilecheck/tilecheck => ../..
