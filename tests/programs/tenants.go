// Writes a CPU profile with labels and inlined calls, and a heap profile.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
	"sort"
)

var kept [][]int

func step(x int) int { return (x*1103515245 + 12345) & 0xffffff }

func serve(size int) {
	numbers := make([]int, size)
	for i := 1; i < size; i++ {
		numbers[i] = step(numbers[i-1])
	}
	sort.Ints(numbers)
	kept = append(kept, numbers)
}

func create(path string) *os.File {
	file, err := os.Create(path)
	if err != nil {
		panic(err)
	}
	return file
}

func main() {
	if err := pprof.StartCPUProfile(create("cpu.pb.gz")); err != nil {
		panic(err)
	}
	for tenant, size := range map[string]int{"small": 600000, "large": 1500000} {
		pprof.Do(context.Background(), pprof.Labels("tenant", tenant),
			func(context.Context) { serve(size) })
	}
	pprof.StopCPUProfile()
	runtime.GC()
	if err := pprof.WriteHeapProfile(create("heap.pb.gz")); err != nil {
		panic(err)
	}
}
