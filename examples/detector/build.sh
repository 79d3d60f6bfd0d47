#!/bin/sh
# Builds the engine on the robot.
/usr/src/tensorrt/bin/trtexec --onnx=detector.onnx --saveEngine=detector.engine --fp16 \
  --minShapes=images:1x3x64x64 --optShapes=images:1x3x64x64 --maxShapes=images:4x3x64x64
