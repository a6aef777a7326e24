// A Vulkan driver that lets wgpu compile with AMD's compiler on a machine with no such card.
//
// With RADV_FORCE_FAMILY set, Mesa's Radeon driver offers a device that compiles shaders, but has no memory and no
// queue, and wgpu needs both to open it. This driver forwards to that one, and stands in for what it lacks.

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static PFN_vkGetDeviceProcAddr radeon_device_function;
static uint64_t handles_made, submits_done;

static void *radeon_symbol(const char *name) { return dlsym(dlopen("libvulkan_radeon.so", RTLD_NOW), name); }

static VkResult succeed(void) { return VK_SUCCESS; }

static VkResult create_handle(VkDevice device, const void *info, const void *allocator, uint64_t *handle) {
    *handle = ++handles_made;
    return VK_SUCCESS;
}

// One heap of 8 GiB, on the device and visible to the host.
static void describe_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *memory) {
    *memory = (VkPhysicalDeviceMemoryProperties){.memoryTypeCount = 1, .memoryHeapCount = 1};
    memory->memoryTypes[0].propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    memory->memoryHeaps[0] = (VkMemoryHeap){8ull << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
}

static void describe_memory2(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties2 *memory) {
    describe_memory(device, &memory->memoryProperties);
}

// A buffer's handle is its size, and the handle of memory is its address.
static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info, const void *allocator, uint64_t *size) {
    *size = info->size;
    return VK_SUCCESS;
}

static void buffer_requirements(VkDevice device, uint64_t size, VkMemoryRequirements *requirements) {
    *requirements = (VkMemoryRequirements){.size = size, .alignment = 256, .memoryTypeBits = 1};
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info, const void *allocator, void **memory) {
    *memory = calloc(1, info->allocationSize);
    return *memory ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VkResult map(VkDevice device, char *memory, uint64_t offset, uint64_t size, uint32_t flags, void **address) {
    *address = memory + offset;
    return VK_SUCCESS;
}

// Every submit is done at once. wgpu counts them on a timeline semaphore, and signals its others with UINT64_MAX.
static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    for (const VkTimelineSemaphoreSubmitInfo *link = count ? submits->pNext : NULL; link; link = link->pNext) {
        if (link->sType != VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO) continue;
        for (uint32_t index = 0; index < link->signalSemaphoreValueCount; index++) {
            uint64_t value = link->pSignalSemaphoreValues[index];
            if (value != UINT64_MAX && value > submits_done) submits_done = value;
        }
    }
    return VK_SUCCESS;
}

static VkResult count_submits(VkDevice device, VkSemaphore semaphore, uint64_t *value) {
    *value = submits_done;
    return VK_SUCCESS;
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name);

// The first entry that is part of a function's name replaces that function.
static const struct { const char *part; void *function; } STAND_INS[] = {
    {"GetDeviceProcAddr", device_function},
    {"DeviceMemoryProperties2", describe_memory2},
    {"DeviceMemoryProperties", describe_memory},
    {"CreateBuffer", create_buffer},
    {"GetBufferMemoryRequirements", buffer_requirements},
    {"AllocateMemory", allocate},
    {"MapMemory", map},
    {"QueueSubmit", submit},
    {"CreateSemaphore", create_handle},
    {"CreateFence", create_handle},
    {"GetSemaphoreCounterValue", count_submits},
    {"vkCmd", succeed},
    {"BeginCommandBuffer", succeed},
    {"EndCommandBuffer", succeed},
    {"ResetCommand", succeed},
    {"DestroyBuffer", succeed},
    {"UpdateDescriptorSets", succeed},
    {"Memory", succeed},
    {"Semaphore", succeed},
    {"Fence", succeed},
    {"WaitIdle", succeed},
};

static PFN_vkVoidFunction replaced(const char *name, PFN_vkVoidFunction original) {
    for (size_t index = 0; original && index < sizeof STAND_INS / sizeof *STAND_INS; index++) {
        if (strstr(name, STAND_INS[index].part)) return (PFN_vkVoidFunction)STAND_INS[index].function;
    }
    return original;
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name) {
    return replaced(name, radeon_device_function(device, name));
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    PFN_vkGetInstanceProcAddr radeon_function = radeon_symbol("vk_icdGetInstanceProcAddr");
    PFN_vkVoidFunction original = radeon_function(instance, name);
    if (original && !strcmp(name, "vkGetDeviceProcAddr")) radeon_device_function = (PFN_vkGetDeviceProcAddr)original;
    return replaced(name, original);
}

// Later versions of the loader's interface have a second way to find functions, which would pass this driver by.
VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    VkResult (*negotiate)(uint32_t *) = radeon_symbol("vk_icdNegotiateLoaderICDInterfaceVersion");
    if (*version > 3) *version = 3;
    return negotiate(version);
}
