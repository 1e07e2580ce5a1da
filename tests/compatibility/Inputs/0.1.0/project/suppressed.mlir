// slicewise-ignore-file: full-size-slice, unknown-dialect (the whole file)

func.func @forms(%line: tensor<12xi8>, %patch: tensor<3xi8>) {
  // slicewise-ignore: slice-out-of-bounds
  %above = tensor.extract_slice %line[10] [3] [1] : tensor<12xi8> to tensor<3xi8>
  %beside = tensor.extract_slice %line[11] [3] [1] : tensor<12xi8> to tensor<3xi8> // slicewise-ignore: slice-out-of-bounds
  // slicewise-ignore: slice-out-of-bounds because the runtime pads it
  // Another comment may be in between.
  %reason = tensor.extract_slice %line[12] [3] [1] : tensor<12xi8> to tensor<3xi8>
  //slicewise-ignore:slice-out-of-bounds,unused-ignore
  %tight = tensor.extract_slice %line[13] [3] [1] : tensor<12xi8> to tensor<3xi8>
  /// slicewise-ignore: slice-out-of-bounds
  %slashes = tensor.extract_slice %line[14] [3] [1] : tensor<12xi8> to tensor<3xi8>
  // A remark. // slicewise-ignore: slice-out-of-bounds
  %last = tensor.extract_slice %line[15] [3] [1] : tensor<12xi8> to tensor<3xi8>
  %wrapped = tensor.extract_slice %line[16] [3] [1]
      : tensor<12xi8> to tensor<3xi8> // slicewise-ignore: slice-out-of-bounds
  %all = tensor.extract_slice %line[0] [12] [1] : tensor<12xi8> to tensor<12xi8>
  dsp.reset
  return
}

func.func @still_reported(%line: tensor<12xi8>) {
  // slicewise-ignore: slice-out-of-bounds

  %after_a_gap = tensor.extract_slice %line[10] [3] [1] : tensor<12xi8> to tensor<3xi8>
  // slicewise-ignore: slice-out-of-bounds
  affine.for %i = 0 to 2 {
    %in_a_region = tensor.extract_slice %line[11] [3] [1] : tensor<12xi8> to tensor<3xi8>
  }
  return
}
