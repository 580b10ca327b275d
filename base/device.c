#include "base/device.h"

Status buffer_reserve(Device *device, Buffer *buffer, size_t bytes, size_t spare, Report *report) {
    if (bytes <= buffer->bytes)
        return STATUS_OK;
    buffer_release(device, buffer);
    spare += (size_t)(device->leeway * (double)bytes);
    TRY(device->ops->allocate(device, &buffer->data, bytes + spare, report));
    buffer->bytes = bytes + spare;
    device->bytes += buffer->bytes;
    if (device->bytes > device->peak_bytes)
        device->peak_bytes = device->bytes;
    return STATUS_OK;
}

Status buffer_grow(Device *device, Buffer *buffer, size_t bytes, Report *report) {
    if (bytes <= buffer->bytes)
        return STATUS_OK;
    Buffer former = *buffer;
    *buffer = (Buffer){0};
    Status status = buffer_reserve(device, buffer, bytes, 0, report);
    if (status == STATUS_OK)
        status = device->ops->fill(device, buffer->data, 0, buffer->bytes, report);
    if (status == STATUS_OK && former.data)
        status = device->ops->copy(device, buffer->data, former.data, former.bytes, report);
    buffer_release(device, &former);
    return status;
}

Status buffer_set(Device *device, Buffer *buffer, const void *from, size_t bytes, Report *report) {
    TRY(buffer_reserve(device, buffer, bytes, 0, report));
    return bytes ? device->ops->upload(device, buffer->data, from, bytes, report) : STATUS_OK;
}

void buffer_release(Device *device, Buffer *buffer) {
    if (!buffer->data)
        return;
    device->ops->release(device, buffer->data);
    device->bytes -= buffer->bytes;
    *buffer = (Buffer){0};
}

void device_close(Device *device) {
    if (device->ops)
        device->ops->close(device);
    device->ops = NULL;
}

#if !SPUME_CUDA
Status device_open_gpu(Device *device, int turn, Report *report) {
    (void)turn;
    *device = (Device){0};
    return fail(report, STATUS_RESOURCE, "this build has no GPU support: it was made without nvcc");
}
#endif
