package layout

import "testing"

func TestTilersApplyModeByMode(t *testing.T) {
	evaluate(t, `composition((12,(4,8)):(59,(13,1)), <3:4, 8:2>) => (3,(2,4)):(236,(26,1))
		composition((12,(4,8)):(59,(13,1)), (3,8)) => (3,(4,2)):(59,(13,1))
		composition((8,8,2):(1,8,64), (2,_)) => (2,8):(1,8)
		composition((8,8):(1,8), (2,4):(1,2)) => (2,4):(1,2)
		composition((8,8):(1,8), make_layout((2,4))) => (2,4):(1,2)
		logical_divide((9,(4,8)):(59,(13,1)), make_tile(3:3, (2,4):(1,8))) => ((3,3),((2,4),(2,2))):((177,59),((13,2),(26,1)))
		zipped_divide((9,(4,8)):(59,(13,1)), (_3:_3, (_2,_4):(_1,_8))) => ((3,(2,4)),(3,(2,2))):((177,(13,2)),(59,(26,1)))
		logical_divide((8,8,3), (2,4)) => ((2,4),(4,2),3):((1,2),(8,32),64)
		zipped_divide((8,8,3), 2x4) => ((2,4),(4,2,3)):((1,8),(2,32,64))
		zipped_divide(8, 2) => (2,4):(1,2)
		zipped_divide(((4,4),2), ((2,2),1)) => (((2,2),1),((2,2),2)):(((1,4),16),((2,8),16))
		zipped_product((2,2):(1,2), (3,4)) => ((2,2),(3,(2,2))):((1,2),(2,(1,4)))
		zipped_divide((8,8), (2,_)) !! has no tile to gather
		logical_divide(8, (2,2)) !! give its strides
		logical_divide((8,6), (2,4)) !! in mode 1: 4:1 does not tile 6:8 exactly: whole copies of it cover 8 indices, not 6
		size(<2,2>) !! size is called as size(A)
		make_tile(2, 2) !! a tiler is no layout: give it to a composition, a division or a product`)
}

func TestCuTesArguments(t *testing.T) {
	evaluate(t, `make_layout(4, 2) => 4:2
		make_layout(4:1, 2:4) => (4,2):(1,4)
		make_layout((4,8), 1) !! nest differently
		idx2crd(1, (2,3), (3,1)) => (0,1)
		idx2crd(1, (2,3)) => (1,0)
		idx2crd((4,2):(1,8), 9) => (1,1)
		idx2crd((4,2):(1,8), 5) !! leave the strides out
		crd2idx((1,2), (2,3), (3,1)) => 5
		composition(Swizzle<3,3,3>, 8) !! is no sum of strides
		S<3,4,3> o 0 o 8:1 !! is no sum of strides
		(?,8):(1,?{div=8}) !! write the number in their place`)
}
